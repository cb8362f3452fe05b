import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, run } from "./shell.js";
import { filesIn, stamp } from "./stamp.js";

/**
 * @param {string} path
 * @param {string} text
 */
function write(path, text) {
  // Writing the same text again would wake whatever watches the file.
  if (existsSync(join(ROOT, path)) && readFileSync(join(ROOT, path), "utf8") === text) return;
  mkdirSync(dirname(join(ROOT, path)), { recursive: true });
  writeFileSync(join(ROOT, path), text);
}

/** Prisma fixes the database in the schema, so each gets its own header over the same models. */
export async function generateClients() {
  const generated = stamp("lib/store/generated/.stamp", ["prisma/models.prisma", "package-lock.json"]);
  if (generated.isFresh) return;
  const models = readFileSync(join(ROOT, "prisma/models.prisma"), "utf8");
  for (const provider of ["sqlite", "postgresql"]) {
    const schema = `prisma/generated/${provider}.prisma`;
    const generator = `generator client {\n  provider = "prisma-client"\n  output = "../../lib/store/generated/${provider}"\n}`;
    write(schema, `${generator}\n\ndatasource db {\n  provider = "${provider}"\n}\n\n${models}`);
    // Generating needs no schema engine, but Prisma downloads one unless this names an existing file.
    await run(["prisma", "generate", "--no-hints", "--schema", schema], {
      env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath },
    });
  }
  generated.save();
}

/** The server calls the API's route files itself, and takes its table from the same files as Next does. */
export function generateRouteTable() {
  const routes = ["app/api/v1", "app/api/mcp", "app/agent-api", "app/metrics"]
    .flatMap(filesIn)
    .filter((path) => path.endsWith("/route.ts"))
    .map((path) => path.slice(0, -".ts".length));
  const imports = routes.map((route, index) => `import * as route${index} from "@/${route}";`);
  const entries = routes.map((route, index) => `  "${route.slice("app".length, -"/route".length)}": route${index},`);
  write("bin/generated/routes.ts", `${imports.join("\n")}\n\nexport const ROUTES = {\n${entries.join("\n")}\n};\n`);
}
