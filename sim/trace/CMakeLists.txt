target_sources(
  ombro_sim PRIVATE collisions.c columns.c datasets.c describe.c fields.c forecast.c glass.c header.c
                    input.c layout.c output.c parts.c quads.c reader.c replay.c resolved.c show.c tables.c trace.c
                    vtkhdf.c writer.c)
target_sources(ombro_sim PRIVATE export/choice.c export/copy.c export/csv.c export/decimal.c
                                 export/export.c export/ply.c export/stream.c)
