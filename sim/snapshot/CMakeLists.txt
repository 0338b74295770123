target_sources(
  ombro_sim PRIVATE air.c glass.c ground.c ledger.c moving.c reading.c resolved.c scenes.c snapshot.c writing.c)
