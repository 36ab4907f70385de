# What you have taught easy_fnc. /teach adds to this file, and you can edit it at any time. Format version 1.
# The nearest examples are shown to the model. A request that differs from one only in its values needs no model.
#
# - request: what's the weather in Porto
#   program: |
#     get_weather_forecast(location="Porto")
