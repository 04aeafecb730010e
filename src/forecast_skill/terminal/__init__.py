"""All that commands print: tables, CSV, JSON, mail and the formats of monitors."""
