/** SQL cut at its `:name` parameters: `texts` has one more item than `names`. */
export interface NamedQuery {
  texts: string[];
  names: string[];
  hasLimit: boolean;
}

const TOKENS = /'(?:[^']|'')*'|"[^"]*"|`[^`]*`|--[^\n]*|\/\*[\s\S]*?\*\/|::|:[A-Za-z_]\w*|;|\w+|[\s\S]/g;

/** Values only ever travel as parameters. Undefined for anything but one SELECT. */
export function parseNamedQuery(source: string): NamedQuery | undefined {
  const tokens = (source.match(TOKENS) ?? []).map((token) => (/^(--|\/\*)/.test(token) ? " " : token));
  while (/^[\s;]$/.test(tokens.at(-1) ?? "")) tokens.pop();
  if (tokens.includes(";") || !/^\s*(select|with)\b/i.test(tokens.join(""))) return undefined;

  const query: NamedQuery = {
    texts: [""],
    names: [],
    hasLimit: tokens.some((token) => /^(limit|fetch)$/i.test(token)),
  };
  for (const token of tokens) {
    if (/^:\w/.test(token)) {
      query.names.push(token.slice(1));
      query.texts.push("");
    } else {
      query.texts[query.texts.length - 1] += token;
    }
  }
  return query;
}
