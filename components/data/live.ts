import { BroadcastChannel, createLeaderElection } from "broadcast-channel";
import { SECOND } from "@/lib/core/time";

/** Two heartbeats. After sleep, a connection may be dead without saying so. */
const SILENCE = 40 * SECOND;
const RETRY = 2 * SECOND;

/** The workspaces that have changed, or `all` when anything may have been missed. */
export type News = string[] | "all";

function listen(tell: (news: News) => void): () => void {
  let source: EventSource | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const connectIn = (delay: number) => {
    clearTimeout(timer);
    timer = setTimeout(connect, delay);
  };

  function connect() {
    source?.close();
    source = new EventSource("/api/live");
    connectIn(SILENCE);
    source.onopen = () => tell("all");
    source.onmessage = ({ data }) => {
      connectIn(SILENCE);
      tell(JSON.parse(data));
    };
    // The browser's own retry gives up for good on a proxy's 502. Reading again also finds a session that has ended.
    source.onerror = () => {
      source?.close();
      connectIn(RETRY);
      tell("all");
    };
  }

  connect();
  return () => {
    clearTimeout(timer);
    source?.close();
  };
}

/** One tab holds the stream for all of them, since a browser allows a host only six connections. */
export function followNews(onNews: (news: News) => void): () => void {
  const channel = new BroadcastChannel<News>("countersign-news");
  let stopListening = () => {};
  channel.onmessage = onNews;
  // Something may have changed between the page's first reads and now.
  onNews("all");
  void createLeaderElection(channel)
    .awaitLeadership()
    .then(
      () => {
        if (channel.isClosed) return;
        stopListening = listen((news) => {
          onNews(news);
          void channel.postMessage(news);
        });
      },
      () => {},
    );
  return () => {
    stopListening();
    void channel.close();
  };
}
