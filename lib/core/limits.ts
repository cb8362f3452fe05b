const MEGABYTE = 1024 * 1024;

export const LIMITS = {
  bodyBytes: 8 * MEGABYTE,
  fileBytes: 2 * MEGABYTE,
  depth: 64,
  changes: 10_000,
  files: 100,
  evidence: 1_000,
  rechecks: 100,
  nameLength: 200,
  noteLength: 10_000,
  waitSeconds: 60,
  pageSize: 200,
  bulk: 1_000,
  comments: 500,
  rules: 1_000,
  settingsLength: 500_000,
} as const;
