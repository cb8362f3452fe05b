import { testOn } from "./billing";
import { KEYS } from "./targets.js";

const SCHEMA = (engine) => `
  CREATE TABLE customers (id integer PRIMARY KEY, tenant varchar(9), email varchar(50), balance decimal(10,2), seen integer, photo text);
  CREATE TABLE categories (id integer PRIMARY KEY, name varchar(20));
  CREATE TABLE products (id integer PRIMARY KEY, tenant varchar(9), category_id integer, cents integer);
  CREATE TABLE orders (id integer PRIMARY KEY, refunded decimal(10,2), last_refund_id integer, seen integer);
  CREATE TABLE refunds (id ${KEYS[engine]}, order_id integer, amount decimal(10,2), FOREIGN KEY (order_id) REFERENCES orders (id));
  CREATE TABLE order_lines (id integer PRIMARY KEY, order_id integer, sku varchar(9), cost integer,
    FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE);
  CREATE TABLE serials (id integer PRIMARY KEY, line_id integer, FOREIGN KEY (line_id) REFERENCES order_lines (id) ON DELETE CASCADE);
  CREATE TABLE tickets (id integer PRIMARY KEY, order_id integer, FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE SET NULL);
  INSERT INTO customers VALUES (1, 'north', 'a@example.com', 20.10, 0, NULL);
  INSERT INTO categories VALUES (1, 'tea'), (2, 'pots');
  INSERT INTO products VALUES (1, 'north', 1, 100), (2, 'north', 1, 250), (3, 'north', 2, 900), (4, 'south', 1, 100);
  INSERT INTO orders VALUES (1, 0, NULL, 0), (2, 0, NULL, 0);
  INSERT INTO order_lines VALUES (11, 1, 'tea', 7), (12, 1, 'pot', 8), (21, 2, 'cup', 9);
  INSERT INTO serials VALUES (121, 12);
  INSERT INTO tickets VALUES (1, 1), (2, 2)`;

const TABLES = ["customers", "products", "orders", "refunds", "order_lines", "serials", "tickets"];
const byId = { args: { id: "integer" }, where: { id: { arg: "id" } } };
const customer = { table: "customers", operation: "update", tenant_column: "tenant", ...byId };

const CAPABILITIES = {
  refund: {
    args: { id: "integer", amount: "number" },
    steps: [
      {
        name: "refund",
        table: "refunds",
        operation: "insert",
        set: { order_id: { arg: "id" }, amount: { arg: "amount" } },
      },
      {
        table: "orders",
        operation: "update",
        where: byId.where,
        set: { refunded: { add: { arg: "amount" }, max: 100 }, last_refund_id: { from: "refund.id" } },
      },
    ],
  },
  charge: {
    ...customer,
    args: { id: "integer", amount: "number" },
    set: { balance: { subtract: { arg: "amount" }, min: 0 } },
  },
  set_email: { ...customer, args: { id: "integer", email: "string" }, set: { email: { arg: "email" } } },
  reprice: {
    args: { category: "string", factor: "integer" },
    table: "products",
    operation: "update",
    tenant_column: "tenant",
    max_rows: 1_000,
    rows: "SELECT p.id, p.cents * :factor AS cents FROM products p JOIN categories c ON c.id = p.category_id WHERE c.name = :category",
  },
  cancel: {
    table: "orders",
    operation: "delete",
    args: { ids: "integer[]" },
    where: { id: { arg: "ids" } },
    show: ["order_lines.sku"],
  },
};

/** A `test` whose `shop` is `billing` with related tables, and the writes that a support agent needs. */
export function shopOn(engine) {
  return testOn(engine).extend({
    async shop({ billing }, use) {
      await billing.run(SCHEMA(engine));
      const configure = ({ capabilities, ignore = ["*.seen"], ...rest } = {}) =>
        billing.configure({
          targets: { billing: { kind: "sql", secret: "BILLING_URL", ignore } },
          capabilities: Object.fromEntries(
            Object.entries({ ...CAPABILITIES, ...capabilities }).map(([name, fields]) => [
              name,
              { target: "billing", ...fields },
            ]),
          ),
          ...rest,
        });
      await configure();
      async function everything() {
        const tables = {};
        for (const table of TABLES) tables[table] = await billing.rows(`SELECT * FROM ${table} ORDER BY id`);
        return tables;
      }
      await use({ ...billing, configure, everything, number: async (query) => Number(await billing.column(query)) });
    },
  });
}
