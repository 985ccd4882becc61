"""Word documents and Excel workbooks: ZIP packages of XML parts, changed in place so that all else stays."""
