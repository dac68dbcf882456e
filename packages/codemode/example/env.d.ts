declare namespace Cloudflare {
  interface Env {
    LOADER: WorkerLoader;
    API_URL: string;
    API_TOKEN: string;
  }
}
