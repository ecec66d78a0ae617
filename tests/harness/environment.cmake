# CTest reads this before it runs any test. No test may use the user's own cache, so there is none unless
# ILK_TEST_CACHE names one.
if(DEFINED ENV{ILK_TEST_CACHE})
  set(ENV{ILK_CACHE} $ENV{ILK_TEST_CACHE})
else()
  set(ENV{ILK_CACHE} /dev/null)
endif()
