const UNSEEN = /[\p{C}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}]/gu;

/** Audited text made safe for a terminal: control and invisible characters are spelled out. */
export function visible(text: string): string {
  return text.replace(
    UNSEEN,
    (char) => `<U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`,
  );
}
