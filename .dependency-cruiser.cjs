/** From the top floor down. Each may import only those below it; folders on one floor stay apart. */
const FLOORS = [
  ["bin"],
  ["app"],
  ["components"],
  ["lib/server"],
  ["lib/api"],
  ["lib/reports", "lib/notify", "lib/sample", "lib/backup"],
  ["lib/inbox"],
  ["lib/proposals"],
  ["lib/execution"],
  ["lib/writer"],
  ["lib/views", "lib/stats", "lib/settings"],
  ["lib/targets"],
  ["lib/workspace", "lib/outbound"],
  ["lib/store"],
  ["lib/core"],
];

const within = (folders) => `^(${folders.join("|")})/`;

const downwardOnly = FLOORS.flatMap((floor, level) =>
  floor.map((folder) => ({
    name: `${folder} imports only the floors below it`,
    severity: "error",
    from: { path: within([folder]) },
    to: { path: within(["e2e", "lib/testing", ...FLOORS.slice(0, level + 1).flat()]), pathNot: within([folder]) },
  })),
);

module.exports = {
  forbidden: [
    ...downwardOnly,
    {
      name: "components take only lib/core and types",
      severity: "error",
      from: { path: "^components/" },
      to: { path: "^lib/", pathNot: "^lib/core/", dependencyTypesNot: ["type-only"] },
    },
    {
      name: "lib/core does no input or output",
      severity: "error",
      from: { path: "^lib/core/" },
      to: { dependencyTypes: ["core"], pathNot: "^(node:)?crypto$" },
    },
    {
      name: "the client stands alone",
      severity: "error",
      from: { path: "^lib/client/" },
      to: { pathNot: "^lib/client/|node_modules/lossless-json/" },
    },
    {
      name: "next-auth stays behind one module on each side",
      severity: "error",
      from: { pathNot: "^(lib/api/auth|components/account/browser-auth)\\.ts$" },
      to: { path: "node_modules/next-auth/" },
    },
    {
      name: "only the registry imports a kind of target",
      severity: "error",
      from: { pathNot: "^lib/(testing/|targets/(registry\\.ts|\\w+/))" },
      to: { path: "^lib/targets/\\w+/(kind|settings|\\w+-target)\\.ts$" },
    },
    { name: "no cycles, not even of types", severity: "error", from: {}, to: { circular: true } },
  ],
  options: {
    exclude: "\\.(test|fixture)\\.ts$|lib/store/generated|^(lib/client/)?dist/",
    doNotFollow: "node_modules",
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
