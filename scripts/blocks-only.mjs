// Stands in for two packages that markdown-it loads for inline text. We read only blocks, and they are slow to load.
export class LinkifyIt {}
export const decodeHTMLStrict = (text) => text;
