import { stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { UsageError } from "../errors.ts";
import { importFile } from "../hashes/import-file.ts";
import { importFolder, importImage, openImage } from "../hashes/import-images.ts";
import { connectTo, type RemoteOptions, resultOf, withRemoteOptions } from "../remote.ts";

export function registerHashes(program: Command): void {
  const hashes = program.command("hashes").description("fill and export hash lists");

  withRemoteOptions(hashes.command("import"))
    .description("add a file of hashes, an image or a folder of images to a list")
    .argument("<list>", "the list's name; it is created if need be")
    .argument("<path>", "a text file with a hash on each line, an image, or a folder of images")
    .action(async (name: string, path: string, options: RemoteOptions) => {
      const [source, image] = await Promise.all([stat(path), openImage(path)]).catch(
        (error: Error) => {
          throw new UsageError(`Cannot read ${path}: ${error.message}`);
        },
      );
      const { remote, listPath } = await connectToList(name, options);
      await remote.call(listPath, { method: "PUT" });
      if (source.isDirectory()) await importFolder(remote, listPath, path);
      else if (image) await importImage(remote, listPath, path);
      else await importFile(remote, listPath, path, source.size);
    });

  withRemoteOptions(hashes.command("export"))
    .description("print a list, in the format that import reads")
    .argument("<list>", "the list's name")
    .option("--no-variants", "leave out the hashes of the pictures' crops")
    .action(async (name: string, options: RemoteOptions & { variants: boolean }) => {
      const { remote, listPath } = await connectToList(name, options);
      const response = await remote.fetch(`${listPath}/hashes?variants=${options.variants}`);
      if (!response.ok) await resultOf(response);
      await pipeline(response.body ?? [], process.stdout).catch((error: Error) => {
        throw new UsageError(`The export is incomplete: ${error.message}`);
      });
    });
}

async function connectToList(name: string, options: RemoteOptions) {
  const remote = await connectTo(options);
  return { remote, listPath: `${remote.zonePath}/hash_lists/${encodeURIComponent(name)}` };
}
