import { Card } from "../kit/index.ts";

const EXPLANATIONS = {
  "Download and upload":
    "Transfers start at 100 kB and grow until each takes over a second, when the link is full. A transfer's rate is its size over its time. The result is the 90th percentile of the transfers that took 10 ms or more.",
  Latency:
    "The median round trip of an empty request, less the server's own time. It is measured 20 times on the idle link, and again beside the transfers, where the last 20 count. A large rise under load means that a queue on the way is too deep.",
  Jitter: "The mean difference between one idle round trip and the next.",
  "Box plots":
    "Each dot is a sample. The box holds the middle half, with a line at the median, and the whiskers reach the extremes.",
  Ratings:
    "Points for latency and its rise under load, plus download rate for streaming and jitter for calls, on Cloudflare's AIM scale. If this site has a TURN server, packet loss counts too: the share of 1,000 UDP messages lost on the way through it. Otherwise it is taken to be none.",
  "What is stored":
    "When a test finishes, this site keeps its headline figures and time, with your country, network, browser family, operating system, kind of device and the data centre. It does not keep your IP address, sets no cookie and sends nothing to anyone else.",
};

export const Method = () => (
  <Card title="How it is measured">
    <dl class="grid method">
      {Object.entries(EXPLANATIONS).map(([term, explanation]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd class="muted">{explanation}</dd>
        </div>
      ))}
    </dl>
  </Card>
);
