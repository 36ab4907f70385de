- request: teh hall light is fixd
  program: |
    [repair] = [x for x in list_repairs() if "hall light" in x["description"].lower()]
    close_repair(repair["id"])
