# Wordings for the demo corpus: synthetic, model-written for this project, and not medical advice.
#
# {s} is the drug and {o} the object, both verbatim; {a} is "a" or "an", as the object needs.
# A phrase follows the drug's name, "It" or "and". A sentence stands alone.
# Where a drug has several objects for one relation, {o} in a phrase may be "x and y".

drug class:
  phrases:
    - is {a} {o}
    - is classed as {a} {o}
    - is classified as {a} {o}
    - belongs to the {o} class
  sentences:
    - Pharmacologists class {s} as {a} {o}.
    - "{s} is a member of the {o} class."

treats:
  phrases:
    - treats {o}
    - is used to treat {o}
    - is prescribed for {o}
    - is a treatment for {o}
    - is used in the treatment of {o}
  sentences:
    - Doctors use {s} to treat {o}.
    - Patients with {o} may be treated with {s}.
    - One treatment for {o} is {s}.

inhibits:
  phrases:
    - inhibits {o}
    - acts by inhibiting {o}
    - works by inhibiting {o}
    - is an inhibitor of {o}
  sentences:
    - One action of {s} is to inhibit {o}.
    - The effects of {s} include inhibition of {o}.

route:
  phrases:
    - can be given by the {o} route
    - can be administered by the {o} route
    - is available for {o} use
    - comes in {a} {o} form
  sentences:
    - There is {a} {o} form of {s}.
    - The {o} route can be used to give {s}.

usual dose:
  phrases:
    - has a usual dose of {o}
    - is usually given at a dose of {o}
    - is typically dosed at {o}
  sentences:
    - The usual dose of {s} is {o}.
    - A typical dose of {s} is {o}.

side effect:
  phrases:
    - can cause {o}
    - may cause {o}
    - can lead to {o}
    - carries a risk of {o}
  sentences:
    - Side effects of {s} include {o}.
    - One possible side effect of {s} is {o}.
    - Patients who receive {s} may develop {o}.

interacts with:
  phrases:
    - interacts with {o}
    - can interact with {o}
    - is known to interact with {o}
  sentences:
    - There is a known interaction between {s} and {o}.
    - Combining {s} with {o} can cause an interaction.
