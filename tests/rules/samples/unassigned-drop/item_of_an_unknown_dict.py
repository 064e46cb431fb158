def export(sheets):
    for name, sheet in sheets.items():
        sheet.drop(columns=["notes"])  # expect
        sheet.to_csv(f"{name}.csv")
