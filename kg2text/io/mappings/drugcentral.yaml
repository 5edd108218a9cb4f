# DrugCentral's drug_indication.tsv, pharm_class.tsv and drug_target.tsv.
- subject: DRUG_NAME
  relation: indication
  object: INDICATION_FDB

- subject: DRUG_NAME
  relation_column: TYPE
  object: CLASS
  wording:
    PA: pharmacological action
    EPC: pharmacological class
    MoA: mechanism of action
    PE: physiological effect
    Chemical/Ingredient: chemical class

# One relation per action: an agonist and an antagonist of a receptor do opposite things.
- subject: DRUG_NAME
  relation_column: ACTION_TYPE
  object: TARGET_NAME
  wording:
    ACTIVATOR: activator of
    AGONIST: agonist of
    ALLOSTERIC ANTAGONIST: allosteric antagonist of
    ANTAGONIST: antagonist of
    ANTIBODY BINDING: antibody to
    BLOCKER: blocker of
    INHIBITOR: inhibitor of
    INVERSE AGONIST: inverse agonist of
    MODULATOR: modulator of
    NEGATIVE ALLOSTERIC MODULATOR: negative allosteric modulator of
    OPENER: opener of
    OTHER: acts on
    PARTIAL AGONIST: partial agonist of
    POSITIVE ALLOSTERIC MODULATOR: positive allosteric modulator of
    POSITIVE MODULATOR: positive modulator of
    RELEASING AGENT: releasing agent at
    SUBSTRATE: substrate of
