//! Line plots as SVG. Series differ in marker as well as colour.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::sample::Sample;
use super::table::{Entry, Table};

/// From Okabe and Ito's palette for colour-blind readers.
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(0, 0, 0),
    RGBColor(204, 121, 167),
];
const MARKERS: [&[(i32, i32)]; 5] = [
    &[(-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2), (-4, -2)],
    &[(0, -6), (5, 4), (-5, 4)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
    &[(0, 6), (5, -4), (-5, -4)],
];
const FONT: &str = "sans-serif";
const PLOT_WIDTH: u32 = 580;
const SIZE: (u32, u32) = (PLOT_WIDTH + 240, 380);
/// The least distance between two markers of a series, as a share of the axis.
const MARKER_GAP: f64 = 0.06;

pub struct Plot {
    pub title: String,
    x_label: &'static str,
    y_label: &'static str,
    /// The ticks of a logarithmic x axis; without any it is linear.
    ticks: Vec<f64>,
    lines: Vec<(String, Vec<(f64, Sample)>)>,
}

impl Plot {
    pub fn new(title: &str, x_label: &'static str, y_label: &'static str) -> Self {
        Self { title: title.into(), x_label, y_label, ticks: Vec::new(), lines: Vec::new() }
    }

    pub fn logarithmic(self, ticks: &[f64]) -> Self {
        Self { ticks: ticks.to_vec(), ..self }
    }

    /// Adds a series, without the points that were not run. It keeps the seeds that all its points share: a point
    /// with more seeds than its neighbours would draw a bend that is only the seeds' difference.
    pub fn line(&mut self, label: &str, points: impl IntoIterator<Item = (f64, Sample)>) {
        let run: Vec<_> = points.into_iter().filter(|(_, sample)| sample.seeds() > 0).collect();
        let mut shared = run.clone();
        shared.retain_mut(|(_, sample)| {
            sample.retain(|seed| run.iter().all(|(_, other)| other.has(seed)));
            sample.seeds() > 0
        });
        self.lines.push((label.into(), shared));
    }

    pub fn is_empty(&self) -> bool {
        self.lines.iter().all(|(_, points)| self.drawn(points).is_empty())
    }

    pub fn table(&self) -> Table {
        let mut table = Table::new(["Series", self.x_label, "Seeds", self.y_label]);
        for (label, (x, sample)) in
            self.lines.iter().flat_map(|(label, points)| points.iter().map(move |point| (label, point)))
        {
            let texts = [label.clone(), x.to_string(), sample.seeds().to_string()].map(Entry::from);
            table.push(texts.into_iter().chain([Entry::Score(sample.clone(), None)]));
        }
        table
    }

    fn drawn(&self, points: &[(f64, Sample)]) -> Vec<(f64, f64)> {
        let fits = points.iter().filter(|(x, _)| self.ticks.is_empty() || *x > 0.0);
        fits.filter_map(|(x, sample)| Some((*x, sample.mean()?))).collect()
    }

    pub fn svg(&self) -> Result<String> {
        let lines: Vec<Vec<(f64, f64)>> = self.lines.iter().map(|(_, points)| self.drawn(points)).collect();
        let x_axis =
            Axis { span: span(lines.iter().flatten().map(|point| point.0)), ticks: self.ticks.clone() };
        let y_span = span(lines.iter().flatten().map(|point| point.1));
        let padding = (0.08 * (y_span.end - y_span.start)).max(0.003);
        let mut svg = String::new();
        {
            let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
            page.fill(&WHITE)?;
            let (area, legend) = page.split_horizontally(PLOT_WIDTH);
            let mut chart = ChartBuilder::on(&area)
                .caption(&self.title, (FONT, 20))
                .margin(14)
                .x_label_area_size(46)
                .y_label_area_size(68)
                .build_cartesian_2d(x_axis.clone(), y_span.start - padding..y_span.end + padding)?;
            chart
                .configure_mesh()
                .x_desc(self.x_label)
                .y_desc(self.y_label)
                .x_labels(7)
                .y_labels(8)
                .x_label_formatter(&|x| format!("{x:.0}"))
                .y_label_formatter(&|y| format!("{y:.3}"))
                .max_light_lines(0)
                .bold_line_style(RGBColor(225, 225, 225))
                .label_style((FONT, 16))
                .draw()?;
            for (at, ((label, _), points)) in self.lines.iter().zip(&lines).enumerate() {
                let (colour, marker) = (COLOURS[at % COLOURS.len()], MARKERS[at % MARKERS.len()]);
                let shape = || Polygon::new(marker.to_vec(), colour.filled());
                chart.draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(2)))?;
                let mut marked = points.clone();
                marked.dedup_by(|next, last| x_axis.share(next.0) - x_axis.share(last.0) < MARKER_GAP);
                chart.draw_series(marked.into_iter().map(|point| EmptyElement::at(point) + shape()))?;

                let label = if points.is_empty() { format!("{label}: not run") } else { label.clone() };
                let style = TextStyle::from((FONT, 16)).pos(Pos::new(HPos::Left, VPos::Center));
                let stroke = PathElement::new([(-13, 0), (13, 0)], colour.stroke_width(2));
                let key = EmptyElement::at((14, 60 + 26 * at as i32)) + stroke + shape();
                legend.draw(&(key + Text::new(label, (20, 0), style)))?;
            }
            page.present()?;
        }
        Ok(svg)
    }
}

fn span(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    values.clone().fold(f64::INFINITY, f64::min)..values.fold(f64::NEG_INFINITY, f64::max)
}

/// Linear, or logarithmic with the given ticks.
#[derive(Clone)]
struct Axis {
    span: Range<f64>,
    ticks: Vec<f64>,
}

impl Axis {
    /// How far along the span `x` lies.
    fn share(&self, x: f64) -> f64 {
        let [start, end, x] =
            [self.span.start, self.span.end, x].map(|x| if self.ticks.is_empty() { x } else { x.ln() });
        if end > start { (x - start) / (end - start) } else { 0.5 }
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, x: &f64, (left, right): (i32, i32)) -> i32 {
        // The inset keeps the first and last markers whole.
        left + ((0.03 + 0.94 * self.share(*x)) * f64::from(right - left)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if self.ticks.is_empty() || hint.max_num_points() == 0 {
            return RangedCoordf64::from(self.range()).key_points(hint);
        }
        self.ticks.iter().copied().filter(|tick| (self.span.start..=self.span.end).contains(tick)).collect()
    }

    fn range(&self) -> Range<f64> {
        self.span.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_points_of_a_line_average_the_same_seeds() {
        let mut plot = Plot::new("Title", "Dimension", "AUC");
        let [one, two] = [Sample::from_iter([(0, 0.5)]), Sample::from_iter([(0, 0.6), (1, 0.9)])];
        plot.line("uneven", [(1.0, one), (2.0, two.clone()), (3.0, Sample::default())]);
        plot.line("even", [(1.0, two.clone()), (2.0, two)]);
        assert_eq!(plot.drawn(&plot.lines[0].1), [(1.0, 0.5), (2.0, 0.6)]);
        assert_eq!(plot.drawn(&plot.lines[1].1), [(1.0, 0.75), (2.0, 0.75)]);
    }

    #[test]
    fn a_plot_names_its_series_even_with_one_point_or_none() {
        for ticks in [&[][..], &[50.0, 100.0]] {
            let mut plot = Plot::new("Title", "Dimension", "AUC").logarithmic(ticks);
            plot.line("missing", [(50.0, Sample::default())]);
            assert!(plot.is_empty());
            plot.line("alone", [(50.0, Sample::from_iter([(0, 0.9)]))]);
            let svg = plot.svg().unwrap();
            assert!(
                ["missing: not run", "alone", "0.900", "Dimension"].iter().all(|text| svg.contains(text))
            );
        }
    }
}
