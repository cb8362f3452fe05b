/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  devIndicators: { position: "top-right" },
  outputFileTracingRoot: import.meta.dirname,
  // `npm test` checks types; a first start should not wait for that.
  typescript: { ignoreBuildErrors: true },
  serverExternalPackages: ["kysely", "mysql2"],
  images: { unoptimized: true },
  experimental: {
    // Most nodes never serve most pages.
    preloadEntriesOnStart: false,
    // An edited envelope may be 8 MB, and grows when it is sent as a string.
    serverActions: { bodySizeLimit: "17mb" },
  },
};
