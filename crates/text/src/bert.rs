//! BERT (Devlin et al., 2019) on the kernels of the `rten` runtime. A batch's texts lie end to end, without padding.

use std::ops::Range;

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::Error;
use crate::recipe::Sizes;
use crate::weights::Weights;

/// `shape` of `values`, whose rows begin `stride` apart.
fn matrix(values: &[f32], shape: [usize; 2], stride: usize) -> Matrix<'_> {
    Matrix::from_slice_with_strides(shape, values, [stride, 1]).expect("the values fill the shape")
}

struct Dense {
    weights: PackedBMatrix<f32>,
    bias: Vec<f32>,
}

impl Dense {
    /// Several layers with one input are one layer.
    fn load(file: &Weights, names: &[String], [inputs, outputs]: [usize; 2]) -> Result<Self, Error> {
        let (mut weights, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            weights.extend(file.take(&format!("{name}.weight"), Some(outputs), inputs)?);
            bias.extend(file.take(&format!("{name}.bias"), Some(1), outputs)?);
        }
        let stored = matrix(&weights, [bias.len(), inputs], inputs);
        Ok(Self { weights: GemmExecutor::<f32>::new().prepack_b(stored.transposed()), bias })
    }

    /// `out = beta * out + rows * weights + bias`.
    fn apply(&self, gemm: &GemmExecutor, rows: &[f32], beta: f32, out: &mut [f32]) {
        let count = out.len() / self.bias.len();
        let rows = GemmInputA::Unpacked(matrix(rows, [count, rows.len() / count], rows.len() / count));
        let options = GemmOptions { beta, bias: Some(BiasVector::Row(&self.bias)), ..GemmOptions::default() };
        gemm.gemm(out, rows, GemmInputB::Packed(&self.weights), options).expect("the shapes were checked");
    }
}

struct LayerNorm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    fn load(file: &Weights, name: &str, sizes: &Sizes) -> Result<Self, Error> {
        let take = |part| file.take(&format!("{name}.LayerNorm.{part}"), Some(1), sizes.hidden_size);
        Ok(Self { scale: take("weight")?, bias: take("bias")?, epsilon: sizes.layer_norm_eps })
    }

    fn apply(&self, rows: &mut [f32]) {
        let width = self.scale.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

struct Layer {
    /// Queries, keys and values.
    projections: Dense,
    mix: Dense,
    after_attention: LayerNorm,
    widen: Dense,
    narrow: Dense,
    last: LayerNorm,
}

impl Layer {
    fn load(file: &Weights, number: usize, sizes: &Sizes) -> Result<Self, Error> {
        let name = |part: &str| format!("encoder.layer.{number}.{part}");
        let (width, wide) = (sizes.hidden_size, sizes.intermediate_size);
        let projections = ["query", "key", "value"].map(|part| name(&format!("attention.self.{part}")));
        Ok(Self {
            projections: Dense::load(file, &projections, [width, width])?,
            mix: Dense::load(file, &[name("attention.output.dense")], [width, width])?,
            after_attention: LayerNorm::load(file, &name("attention.output"), sizes)?,
            widen: Dense::load(file, &[name("intermediate.dense")], [width, wide])?,
            narrow: Dense::load(file, &[name("output.dense")], [wide, width])?,
            last: LayerNorm::load(file, &name("output"), sizes)?,
        })
    }
}

pub(crate) struct Bert {
    width: usize,
    heads: usize,
    wide: usize,
    words: Vec<f32>,
    positions: Vec<f32>,
    segments: Vec<f32>,
    first: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(file: &Weights, sizes: &Sizes) -> Result<Self, Error> {
        let table =
            |name| file.take(&format!("embeddings.{name}_embeddings.weight"), None, sizes.hidden_size);
        let layers = (0..sizes.num_hidden_layers).map(|number| Layer::load(file, number, sizes));
        Ok(Self {
            width: sizes.hidden_size,
            heads: sizes.num_attention_heads,
            wide: sizes.intermediate_size,
            words: table("word")?,
            positions: table("position")?,
            segments: table("token_type")?,
            first: LayerNorm::load(file, "embeddings", sizes)?,
            layers: layers.collect::<Result<_, _>>()?,
        })
    }

    /// Whether its tables have a row for each of the text's tokens and positions.
    pub fn can_read(&self, text: &[u32]) -> bool {
        (1..=self.positions.len() / self.width).contains(&text.len())
            && !self.segments.is_empty()
            && text.iter().all(|&token| (token as usize) < self.words.len() / self.width)
    }

    /// A row for each token of `texts`. A text's rows do not depend on the texts beside it.
    pub fn forward(&self, texts: &[&[u32]]) -> Vec<f32> {
        let (gemm, width, mut state) = (&GemmExecutor::new(), self.width, self.embedded(texts));
        let tokens = state.len() / width;
        let [mut projected, mut attended, mut wide] =
            [3 * width, width, self.wide].map(|n| vec![0.0; tokens * n]);
        for layer in &self.layers {
            layer.projections.apply(gemm, &state, 0.0, &mut projected);
            for rows in spans(texts) {
                let out = &mut attended[rows.start * width..rows.end * width];
                self.attend(gemm, &projected[3 * rows.start * width..3 * rows.end * width], out);
            }
            layer.mix.apply(gemm, &attended, 1.0, &mut state);
            layer.after_attention.apply(&mut state);
            layer.widen.apply(gemm, &state, 0.0, &mut wide);
            Gelu {}.map_mut(&mut wide);
            layer.narrow.apply(gemm, &wide, 1.0, &mut state);
            layer.last.apply(&mut state);
        }
        state
    }

    fn embedded(&self, texts: &[&[u32]]) -> Vec<f32> {
        let mut state = Vec::new();
        for text in texts {
            for (&token, position) in text.iter().zip(self.positions.chunks_exact(self.width)) {
                let word = &self.words[token as usize * self.width..];
                state.extend(position.iter().zip(word).zip(&self.segments).map(|((a, b), c)| b + c + a));
            }
        }
        self.first.apply(&mut state);
        state
    }

    /// Self-attention within one text, whose rows hold its queries, keys and values.
    fn attend(&self, gemm: &GemmExecutor, projected: &[f32], out: &mut [f32]) {
        let (width, run) = (self.width, self.width / self.heads);
        let tokens = out.len() / width;
        let (mut shares, mut mixed) = (vec![0.0; tokens * tokens], vec![0.0; tokens * run]);
        let multiply = |out: &mut [f32], a: Matrix, b: Matrix, alpha| {
            let options = GemmOptions { alpha, ..GemmOptions::default() };
            gemm.gemm(out, GemmInputA::Unpacked(a), GemmInputB::Unpacked(b), options)
                .expect("the shapes fit");
        };
        for left in (0..width).step_by(run) {
            let [queries, keys, values] =
                [0, 1, 2].map(|part| matrix(&projected[part * width + left..], [tokens, run], 3 * width));
            multiply(&mut shares, queries, keys.transposed(), (run as f32).sqrt().recip());
            shares.chunks_exact_mut(tokens).for_each(|row| _ = Softmax::new_mut(row).dispatch());
            multiply(&mut mixed, matrix(&shares, [tokens, tokens], tokens), values, 1.0);
            for (row, mixed) in out.chunks_exact_mut(width).zip(mixed.chunks_exact(run)) {
                row[left..left + run].copy_from_slice(mixed);
            }
        }
    }
}

/// The rows of each text in [`Bert::forward`].
pub(crate) fn spans(texts: &[&[u32]]) -> impl Iterator<Item = Range<usize>> {
    texts.iter().scan(0, |end, text| {
        *end += text.len();
        Some(*end - text.len()..*end)
    })
}
