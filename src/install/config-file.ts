import { lstatSync, readFileSync } from "node:fs";
import { errorMessage, ifPresent, PlankeepError } from "../error.ts";
import { fields, type Payload } from "../hosts/payload.ts";
import type { ConfigFormat } from "./format.ts";
import { jsonFormat } from "./json-edit.ts";
import { tomlFormat } from "./toml-edit.ts";

const BOM = "\uFEFF";

/** A host's config, known to parse. */
export interface ConfigFile {
  readonly path: string;
  readonly format: ConfigFormat;
  readonly exists: boolean;
  readonly text: string;
  readonly bom: string;
}

export function openConfig(path: string): ConfigFile {
  const format = path.endsWith(".toml") ? tomlFormat : jsonFormat;
  try {
    const bytes = ifPresent(() => readFileSync(path));
    if (!bytes && ifPresent(() => lstatSync(path)))
      throw new Error("it is a link to a file that does not exist");
    const whole = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    const bom = whole.startsWith(BOM) ? BOM : "";
    const text = whole.slice(bom.length);
    const data = format.parse(text);
    if (data !== undefined && !isTable(data)) throw new Error("it does not hold an object");
    return { path, format, exists: bytes !== undefined, text, bom };
  } catch (error) {
    throw unusable(path, errorMessage(error).split("\n")[0] ?? "");
  }
}

export function readConfigData(path: string): Payload {
  const { format, text } = openConfig(path);
  return fields(format.parse(text));
}

export function isTable(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function unusable(path: string, reason: string): PlankeepError {
  return new PlankeepError(
    "bad-config",
    `Cannot use ${path}: ${reason}`,
    "Mend that file and try again. Nothing was changed.",
  );
}
