//! PNG files, in and out. Their first row is the top one, and so a texture's or a picture's last.

use std::io::Cursor;

use shaderlens_types::Image;

use crate::{Outcome, Texture};

impl Texture {
    /// The texture that [`from_rgba8`](Self::from_rgba8) makes of a PNG file, or in words why there is none.
    pub fn from_png(image: Image, file: &[u8], longest_side: u32) -> Result<Self, String> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder
            .set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
        let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
        let (width, height) = reader.info().size();
        if width.max(height) > longest_side {
            return Err(format!("it has more than {longest_side} pixels a side"));
        }
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut bytes).map_err(|error| error.to_string())?;
        let rgba = |pixel: &[u8]| match *pixel {
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => pixel.try_into().unwrap_or_default(),
        };
        let rows = bytes[..frame.buffer_size()].chunks(frame.line_size.max(1)).rev();
        let texels: Vec<_> =
            rows.flat_map(|row| row.chunks(frame.color_type.samples())).flat_map(rgba).collect();
        Ok(Self::from_rgba8(image, [frame.width, frame.height], &texels))
    }
}

impl Outcome {
    /// [`rgba8`](Self::rgba8) as a PNG file, for a picture of this size.
    pub fn to_png(&self, [width, height]: [u32; 2]) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        let bytes = self.rgba8();
        writer.write_image_data(&Vec::from_iter(bytes.chunks(width as usize * 4).rev()).concat())?;
        writer.finish()?;
        Ok(file)
    }
}
