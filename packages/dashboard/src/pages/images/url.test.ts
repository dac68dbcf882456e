import { parseOptions, splitImageUrl } from "@selvedge/image-url";
import { expect, test } from "vitest";
import { imageUrl, srcset } from "./url.ts";

test("what is typed reaches the gateway's parser intact", () => {
  const url = imageUrl(" /my photos/a.jpg ", {
    width: "80",
    more: "background=#ff0000 , rotate=90",
  });
  const parts = splitImageUrl(new URL(url, "https://example.com"));
  expect(parts?.source.href).toBe("https://example.com/my%20photos/a.jpg");
  expect(parseOptions(parts?.options ?? "").transform).toMatchObject({
    width: 80,
    rotate: 90,
    background: [255, 0, 0, 255],
  });
});

test("a srcset keeps the aspect ratio and stops at the source's width", () => {
  expect(srcset("/a.jpg", { width: "400", height: "200" }, 500).split(",\n")).toEqual([
    "/_edge/image/width=320,height=160/a.jpg 320w",
    "/_edge/image/width=500,height=250/a.jpg 500w",
  ]);
});
