/** Text with nothing hidden in it: control and invisible characters, and odd spaces, are spelled as `<U+200B>`. */
export function visible(text: string): string {
  // Building these classes is slow, so it waits for the first call.
  const unseen = /[\p{C}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}]|(?! )\p{Zs}/gu;
  return text.replace(
    unseen,
    (char) => `<U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`,
  );
}
