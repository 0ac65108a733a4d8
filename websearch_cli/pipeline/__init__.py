"""The one way through: sanitize > cache > take a turn > reserve > send > parse > fall back."""
