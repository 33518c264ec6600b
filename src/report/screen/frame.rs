//! One picture of the screen, as the lines that stand on each row.

use super::styled::Line;

#[derive(Clone, Copy, PartialEq)]
pub struct Rect {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
}

impl Rect {
    pub fn of_size(width: u16, height: u16) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    pub fn right(self) -> u16 {
        self.x + self.width
    }

    pub fn bottom(self) -> u16 {
        self.y + self.height
    }

    pub fn take_top(&mut self, rows: u16) -> Self {
        let top = Self { height: rows.min(self.height), ..*self };
        self.y += top.height;
        self.height -= top.height;
        top
    }

    pub fn take_left(&mut self, columns: u16) -> Self {
        let left = Self { width: columns.min(self.width), ..*self };
        self.x += left.width;
        self.width -= left.width;
        left
    }
}

/// Lines, each with the column that it starts at. A later one covers an earlier one.
pub type Row = Vec<(u16, Line)>;

pub struct Frame {
    pub area: Rect,
    pub rows: Vec<Row>,
}

impl Frame {
    pub fn empty(area: Rect) -> Self {
        Self { area, rows: vec![Row::new(); area.height.into()] }
    }

    /// Leaves out what does not fit in `area`.
    pub fn put(&mut self, area: Rect, lines: &[Line]) {
        let rows = self.rows.iter_mut().skip(area.y.into()).take(area.height.into());
        for (row, line) in rows.zip(lines) {
            row.push((area.x, line.cut_to(area.width.into())));
        }
    }
}
