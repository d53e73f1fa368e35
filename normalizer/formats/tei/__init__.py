"""Reading TEI so that each letter's place in the XML is known, and adding `<choice>` elements."""
