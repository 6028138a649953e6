/** Edits a host's configs together, since it may keep records in one about the entries in another. */
import type { Host } from "../hosts/host.ts";
import { fields } from "../hosts/payload.ts";
import type { RecordEdit, Site } from "../hosts/setup.ts";
import { type Change, changeTo } from "./change.ts";
import { type ConfigFile, openConfig, readConfigData } from "./config-file.ts";
import { type Path, valueAt } from "./format.ts";

/** Gives a config's new text, or `undefined` for no file. It may run more than once, and the last run counts. */
export type Edit = (config: ConfigFile) => string | undefined;

/** `edits` go by the config's full path. */
export function configChanges(host: Host, site: Site, edits: ReadonlyMap<string, Edit>): Change[] {
  const edited = (config: ConfigFile) =>
    edits.has(config.path) ? edits.get(config.path)?.(config) : config.text;
  const records = host.mendRecords?.(site, readConfigData, (file) => {
    const config = openConfig(file);
    return fields(config.format.parse(edited(config) ?? ""));
  });
  const files = new Set([...edits.keys(), ...(records?.remove.length ? [records.file] : [])]);
  return [...files].flatMap((file) => {
    const config = openConfig(file);
    // The host's records go first, which may bring the text back to what we left.
    const text = edited(file === records?.file ? withRecords(config, records) : config);
    return changeTo(file, text === undefined ? undefined : config.bom + text);
  });
}

function withRecords(config: ConfigFile, { remove, add }: RecordEdit): ConfigFile {
  const { format } = config;
  const isThere = (text: string, path: Path) => valueAt(format.parse(text), path) !== undefined;
  // A record that was left at a position which is now taken has to make way.
  const cleared = [...remove, ...add.map(({ path }) => path)].reduce(
    (text, path) => (isThere(text, path) ? format.remove(text, path) : text),
    config.text,
  );
  return { ...config, text: add.reduce((text, entry) => format.add(text, entry), cleared) };
}
