"""One table model, its formats, and charts. This layer holds no baccarat arithmetic."""
