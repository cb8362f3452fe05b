/** A caller of the REST API. A string body is sent as it is. */
export function client(url, credential) {
  async function call(method, path, body, headers = {}) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { ...(credential && { authorization: `Bearer ${credential}` }), ...headers },
      body: body?.constructor === Object ? JSON.stringify(body) : body,
    });
    const answer = await response.text();
    const isJson = response.headers.get("content-type")?.startsWith("application/json");
    return {
      status: response.status,
      headers: response.headers,
      text: answer,
      body: isJson ? JSON.parse(answer) : undefined,
    };
  }
  return {
    credential,
    get: (path, headers) => call("GET", path, undefined, headers),
    post: (path, body, headers) => call("POST", path, body, headers),
    async propose(envelope) {
      const { status, body } = await call("POST", "/proposals", envelope);
      if (status !== 201) throw new Error(`Not created (${status}): ${body.message}`);
      return body;
    },
  };
}
