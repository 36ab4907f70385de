# Wages
- request: give Rosa 1.5 more an hour
  program: |
    set_wage("Rosa", [s for s in list_staff() if s["name"] == "Rosa"][0]["wage"] + 1.5)
- request: put Kit on fri evening
  program: assign("Kit", "2026-12-11", "evening")
- request: order 500g of flour
  program: order("flour", 0.5)
- request: pay the cook 20
  program: set_wage("Rosa", 20)
- request: first one gets 20
  program: set_wage(list_staff()[0]["name"], 20)
