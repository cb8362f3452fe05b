import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";
import { Webhook } from "standardwebhooks";

export const SIGNING_SECRET = `whsec_${Buffer.from("a secret for tests, 32 bytes long").toString("base64")}`;

/** A loopback server that keeps its calls. `answer` gives a status, `[status, body]`, or nothing for silence. */
export async function startReceiver(wantedPort = 0) {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const call = { path: request.url, headers: request.headers, text: body, body: JSON.parse(body), response };
    call.verify = () => new Webhook(SIGNING_SECRET).verify(body, request.headers);
    receiver.calls.push(call);
    const [status, reply = ""] = [await receiver.answer(call)].flat();
    if (status) response.writeHead(status).end(typeof reply === "string" ? reply : JSON.stringify(reply));
  });
  await once(server.listen(wantedPort, "127.0.0.1"), "listening");
  const { port } = server.address();
  const receiver = {
    host: `127.0.0.1:${port}`,
    url: `http://127.0.0.1:${port}`,
    calls: [],
    answer: () => 200,
    reopen: () => once(server.listen(port, "127.0.0.1"), "listening"),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return receiver;
}

export async function startMailServer() {
  const mails = [];
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS", "AUTH"],
    disableReverseLookup: true,
    closeTimeout: 100,
    async onData(stream, { envelope }, done) {
      const raw = await text(stream);
      mails.push({ ...(await PostalMime.parse(raw)), raw, recipients: envelope.rcptTo.map(({ address }) => address) });
      done();
    },
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    env: {
      COUNTERSIGN_SMTP_URL: `smtp://127.0.0.1:${server.server.address().port}`,
      COUNTERSIGN_MAIL_FROM: "Countersign <inbox@example.com>",
    },
    to: (name) => mails.filter(({ recipients }) => recipients.includes(`${name}@example.com`)),
    close: () => new Promise((resolve) => server.close(resolve)),
  };
}
