// An agent that can only look. It hands in a plan for the folder that it runs in: node planner.js "What to improve"
import { readdir, readFile, realpath } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { openai } from "@ai-sdk/openai";
import { generateText, Output, stepCountIs, tool } from "ai";
import { Countersign } from "countersign-client";
import { z } from "zod";

const root = await realpath(".");
const isHidden = (name) => name.startsWith(".") || name === "node_modules";

async function filesIn(folder) {
  const entries = (await readdir(folder, { withFileTypes: true })).filter(({ name }) => !isHidden(name));
  const found = entries.map((entry) =>
    entry.isDirectory() ? filesIn(join(folder, entry.name)) : entry.isFile() ? join(folder, entry.name) : [],
  );
  return (await Promise.all(found)).flat();
}

async function read(path) {
  const inside = relative(root, await realpath(path));
  if (inside.split(sep).some(isHidden)) throw new Error("That file is hidden, or outside this folder.");
  return readFile(inside, "utf8");
}

async function search(text) {
  const matches = [];
  for (const path of await filesIn(".")) {
    for (const [index, line] of (await read(path)).split("\n").entries()) {
      if (line.includes(text)) matches.push(`${path}:${index + 1}: ${line.slice(0, 200)}`);
    }
  }
  return matches.slice(0, 100);
}

const tools = {
  list: tool({ description: "List the files.", inputSchema: z.object({}), execute: () => filesIn(".") }),
  read: tool({
    description: "Read a file.",
    inputSchema: z.object({ path: z.string() }),
    execute: ({ path }) => read(path),
  }),
  search: tool({
    description: "Find the lines that hold a text.",
    inputSchema: z.object({ text: z.string() }),
    execute: ({ text }) => search(text),
  }),
};

const words = (...fields) => z.object(Object.fromEntries(fields.map((field) => [field, z.string()])));
const plan = z.object({
  summary: z.string(),
  affectedFiles: z.array(words("path", "reason").extend({ action: z.enum(["create", "modify", "delete"]) })),
  changes: z.array(words("file", "location", "currentCode", "proposedChange", "reasoning")),
  risks: z.array(words("description", "severity", "mitigation")),
  alternatives: z.array(words("description", "tradeoffs")),
});

const { output } = await generateText({
  model: openai.chat(process.env.OPENAI_MODEL ?? "gpt-4.1-mini"),
  tools,
  output: Output.object({ schema: plan }),
  stopWhen: stepCountIs(30),
  prompt: `Study this folder, and answer with a plan. The task: ${process.argv[2] ?? "find the most useful small improvement"}`,
});

const countersign = new Countersign();
const submitted = await countersign.submitPlan(output);
console.error(`Waiting for a decision at ${submitted.url}`);
console.log((await countersign.wait(submitted)).next);
