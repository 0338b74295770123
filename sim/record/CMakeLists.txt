add_library(ombro_record STATIC classes.c clock_columns.c counts.c dates.c gauge.c gauge_unit.c
                                labels.c layout.c record.c row_time.c spells.c stamp.c sums.c
                                table.c telegram.c totals.c)
target_link_libraries(ombro_record PUBLIC ombro_base)
