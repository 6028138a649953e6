import { bestEffort } from "../error.ts";

/** What a host sends. Nothing about its shape is taken on trust. */
export type Payload = Readonly<Record<string, unknown>>;

/** A field's text. Resident hooks fill an absent field with an empty string, so that counts as absent. */
export function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A field's object or array. Resident hooks pass these as JSON text. */
export function fields(value: unknown): Payload {
  const parsed: unknown = typeof value === "string" ? bestEffort(() => JSON.parse(value)) : value;
  return typeof parsed === "object" && parsed !== null ? (parsed as Payload) : {};
}

/** A field's list of objects. */
export function items(value: unknown): Payload[] {
  return Object.values(fields(value)).map(fields);
}
