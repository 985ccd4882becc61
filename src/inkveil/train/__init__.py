"""Generated data, trainers and export. Everything but `synth` needs the `train` extra."""
