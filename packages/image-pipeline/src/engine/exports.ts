type Handle = number;
/** Negative for an error, whose message has then been reported. */
type Status = number;

/** The functions of `image.wasm`. They are described in `wasm/image/src/abi`. */
export interface CoreFunctions {
  reset(): Status;
  hold(picture: Handle): Status;
  is_opaque(picture: Handle): Status;
  find_changes(picture: Handle, earlier: Handle): Status;
  crop(picture: Handle, x: number, y: number, width: number, height: number): Status;
  release(picture: Handle): Status;

  open_jpeg(eighths: number): Status;
  open_png(): Status;
  open_gif(): Status;
  open_webp(): Status;
  open_heif(): Status;
  open_tiff(): Status;
  open_bmp(): Status;
  is_decoding_video(): Status;
  convert_colours(toP3: number): Status;
  close_source(): Status;
  next_frame(): Status;
  read_frame(
    left: number,
    top: number,
    regionWidth: number,
    regionHeight: number,
    width: number,
    height: number,
    orientation: number,
    stripHeight: number,
  ): Status;
  find_content(hasColour: number, colour: number, tolerance: number): Status;

  blur(picture: Handle, sigma: number): Status;
  sharpen(picture: Handle, sigma: number, amount: number, threshold: number): Status;
  adjust_tone(
    picture: Handle,
    brightness: number,
    contrast: number,
    gamma: number,
    saturation: number,
  ): Status;
  underlay(picture: Handle, colour: number): Status;
  extend(
    picture: Handle,
    top: number,
    right: number,
    bottom: number,
    left: number,
    colour: number,
  ): Status;
  draw(
    picture: Handle,
    overlay: Handle,
    left: number,
    top: number,
    repeat: number,
    operator: number,
    opacity: number,
  ): Status;

  probe(picture: Handle): Status;
  score(original: Handle, copy: Handle): Status;
  guess_faces(picture: Handle, width: number, height: number): Status;

  output_pixels(picture: Handle): Status;
  encode_jpeg(picture: Handle, quality: number, progressive: number, fullChroma: number): Status;
  encode_av1(picture: Handle, quality: number, fullChroma: number): Status;
  encode_vp8(picture: Handle, quality: number): Status;
  transcode_jpeg(progressive: number): Status;
  encode_png(picture: Handle, reduce: number): Status;
  start_gif(width: number, height: number, plays: number): Status;
  add_gif_frame(picture: Handle, delayMs: number): Status;
  finish_gif(): Status;
}
