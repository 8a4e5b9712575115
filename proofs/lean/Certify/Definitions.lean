/-!
# The classes of set functions

This file is all that a sceptic must read: exported theorems are stated in these terms alone.

A set of items is a natural number whose bit `i` says whether it holds item `i + 1`. So `0` is the
empty set, `|||` is union, `&&&` is intersection, `2 ^ i` is a singleton, and `S < 2 ^ n` says that
`S` is a subset of the first `n` items. A set function is a map `Nat → Rat`.
-/
namespace Certify

/-- The items of `A` that are not in `B`. -/
def diff (A B : Nat) : Nat := A ^^^ (A &&& B)

/-- `g 0 + … + g (n - 1)`. -/
def sum (n : Nat) (g : Nat → Rat) : Rat :=
  match n with
  | 0 => 0
  | n + 1 => sum n g + g n

/-- The total weight of the items of `S`. -/
def weight (n : Nat) (w : Nat → Rat) (S : Nat) : Rat :=
  sum n fun i => if S.testBit i then w i else 0

/-- `Σ c * g S` over the pairs `(c, S)`. -/
def combination (g : Nat → Rat) : List (Rat × Nat) → Rat
  | [] => 0
  | (c, S) :: rest => c * g S + combination g rest

/-- The function with these values, in bitmask order. -/
def ofList (values : List Rat) (S : Nat) : Rat := values.getD S 0

/-- `f S = v` for each listed pair `(S, v)`. -/
def Takes (f : Nat → Rat) (values : List (Nat × Rat)) : Prop := ∀ pair ∈ values, f pair.1 = pair.2

/-- Digit number `S` of `x` in base `2 ^ width`. -/
def digit (width x S : Nat) : Nat := (x >>> (width * S)) % 2 ^ width

/-- A large table, written as one number: the value at `S` is `(digit S - offset) / scale`. -/
def ofDigits (width digits offset scale : Nat) (S : Nat) : Rat :=
  ((digit width digits S : Rat) - offset) / scale

variable (n : Nat) (f : Nat → Rat)

def Monotone : Prop := ∀ A < 2 ^ n, ∀ B < 2 ^ n, f A ≤ f (A ||| B)

def Submodular : Prop := ∀ A < 2 ^ n, ∀ B < 2 ^ n, f (A ||| B) + f (A &&& B) ≤ f A + f B

def Supermodular : Prop := ∀ A < 2 ^ n, ∀ B < 2 ^ n, f A + f B ≤ f (A ||| B) + f (A &&& B)

def Subadditive : Prop := ∀ A < 2 ^ n, ∀ B < 2 ^ n, f (A ||| B) ≤ f A + f B

def Valuation : Prop := f 0 = 0 ∧ Monotone n f

def Polymatroid : Prop := Valuation n f ∧ Submodular n f

/-- The rank axioms: a polymatroid whose value at `S` is a whole number, at most the size of `S`. -/
def MatroidRank : Prop :=
  Polymatroid n f ∧ ∀ S < 2 ^ n, (∃ k : Int, f S = k) ∧ f S ≤ weight n (fun _ => 1) S

/-- `f` is the maximum of finitely many additive functions with non-negative weights. -/
def XOS : Prop :=
  ∃ clauses : List (Nat → Rat), (∀ w ∈ clauses, ∀ i < n, 0 ≤ w i) ∧
    ∀ S < 2 ^ n, (∀ w ∈ clauses, weight n w S ≤ f S) ∧ ∃ w ∈ clauses, weight n w S = f S

/-- Flipping one item at a time loses at most `a * f x` in total. No bound is put on one step. -/
def SelfBounding (a : Rat) : Prop :=
  ∀ x < 2 ^ n, sum n (fun i => max 0 (f x - f (x ^^^ 2 ^ i))) ≤ a * f x

/-- The triple condition, for distinct items `a`, `b`, `c` outside `S`. -/
def LienYan : Prop :=
  ∀ S < 2 ^ n, ∀ a < n, ∀ b < n, ∀ c < n, a ≠ b → a ≠ c → b ≠ c →
    S.testBit a = false → S.testBit b = false → S.testBit c = false →
    f (S ||| 2 ^ a ||| 2 ^ b) + f (S ||| 2 ^ c) ≤
      max (f (S ||| 2 ^ a ||| 2 ^ c) + f (S ||| 2 ^ b)) (f (S ||| 2 ^ b ||| 2 ^ c) + f (S ||| 2 ^ a))

/-- The local form. The library's `grossSubstitutes_iff_prices` proves it equal to the definition by prices. -/
def GrossSubstitutes : Prop := Submodular n f ∧ LienYan n f

end Certify
