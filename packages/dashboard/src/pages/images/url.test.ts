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

test.each([
  [{ width: "400", height: "200", fit: "cover" }, [500, 500], [400, 200], "500 250"],
  [{ width: "300", height: "300", fit: "cover" }, [1200, 800], [300, 300], "800 800"],
  [{ width: "400", height: "400" }, [600, 1200], [200, 400], "600 1200"],
  [{ more: "w=300, flip=h,h=200" }, [1000, 600], [300, 180], "1000 600"],
])("a srcset stops at the largest picture that %j can make", (options, original, result, last) => {
  const size = ([width, height]) => ({ width, height });
  const widest = srcset("/a.jpg", options, size(original), size(result)).split(",\n").at(-1);
  expect(widest.match(/(?<=(width|height)=)\d+/g).join(" ")).toBe(last);
  expect(widest).toMatch(new RegExp(` ${last.split(" ")[0]}w$`));
});
