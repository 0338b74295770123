foreach(subject declared found limits)
  ombro_test(panes_${subject} SOURCES test_${subject}.c glazier.c LIBRARIES model_fixture ombro_sim)
endforeach()
