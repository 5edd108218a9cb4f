# CMeKG as a table of HEAD, RELATION and TAIL that gives each fact from both ends.
- subject: HEAD
  relation_column: RELATION
  object: TAIL
  trim: "."  # Some names trail dots, and one is nothing else.
  inverse:
    treated_by: to_treat
    symptom_of: contains_symptom
    adverse_reaction_of: adverse_reaction
    checked_for: check_item
    caused_by: lead_to
    related_to: related_to
    complication_to: complication_to
  # In the language of the texts, so that a model can copy them.
  wording:
    to_treat: 治疗
    contains_symptom: 症状
    adverse_reaction: 不良反应
    check_item: 检查
    lead_to: 导致
    related_to: 相关
    complication_to: 合并  # "Occurs with": the table does not say which is the complication.
