"""What every chart draws on: the sheet, its layout, scales, theme and export."""
