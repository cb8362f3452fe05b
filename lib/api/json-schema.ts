import { z } from "zod";

/** What a schema takes, as JSON Schema 2020-12. It shows the plain form, though blanks and other spellings pass too. */
export function jsonSchemaOf(schema: z.ZodType) {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return described;
}

/** The fields of an object's schema. */
export function shapeOf(schema: z.ZodType): z.ZodRawShape {
  if (schema instanceof z.ZodObject) return schema.shape;
  if (schema instanceof z.ZodPipe && schema.out instanceof z.ZodType) return shapeOf(schema.out);
  throw new Error("Not the schema of an object");
}

/** The fields of an object's schema, without those that a call takes from elsewhere. */
export function fieldsOf(schema: z.ZodType, ...without: string[]): z.ZodRawShape {
  return Object.fromEntries(Object.entries(shapeOf(schema)).filter(([name]) => !without.includes(name)));
}
