import { handleAuth } from "@/lib/api/auth";
import { servedStore } from "@/lib/store/store";

function handle(request: Request, context: unknown): Promise<Response> {
  return handleAuth(servedStore(), request, context);
}

export { handle as GET, handle as POST };
