import Certify.Sets
/-! # The local tests imply the definitions -/
namespace Certify
variable {n : Nat} {f : Nat → Rat}

theorem monotone_of_local
    (step : ∀ S < 2 ^ n, ∀ i < n, S.testBit i = false → f S ≤ f (S ||| 2 ^ i)) : Monotone n f := by
  intro A hA
  refine set_induction (by simp) fun B hB i hi _ ih => ?_
  cases old : (A ||| B).testBit i
  · exact Rat.le_trans ih (Nat.or_assoc .. ▸ step _ (Nat.or_lt_two_pow hA hB) i hi old)
  · rw [Nat.testBit_or] at old
    rwa [show A ||| (B ||| 2 ^ i) = A ||| B by itemwise]

/-- An item adds no more to a larger set. -/
def Diminishing (n : Nat) (f : Nat → Rat) : Prop :=
  ∀ i < n, ∀ A < 2 ^ n, ∀ B < 2 ^ n, A.testBit i = false → B.testBit i = false →
    f (A ||| B ||| 2 ^ i) + f A ≤ f (A ||| 2 ^ i) + f (A ||| B)

theorem Diminishing.submodular (less : Diminishing n f) : Submodular n f := by
  intro A hA
  have grow : ∀ C < 2 ^ n, ∀ I < 2 ^ n, I &&& A = I → C &&& A = 0 →
      f (A ||| C) + f I ≤ f A + f (I ||| C) := by
    refine set_induction (by simp) fun C hC i hi new ih I hI inside apart => ?_
    have apart' := fun j => congrArg (·.testBit j) apart
    have inside' := fun j => congrArg (·.testBit j) inside
    simp only [Nat.testBit_and, Nat.testBit_or, Nat.testBit_two_pow, Nat.zero_testBit] at apart' inside'
    clear apart
    have outA : A.testBit i = false := by simpa using apart' i
    have outI : I.testBit i = false := by simpa [outA] using (inside' i).symm
    have before := ih I hI inside (by clear ih less inside; itemwise)
    have step := less i hi (I ||| C) (Nat.or_lt_two_pow hI hC) A hA (by simp [outI, new]) outA
    clear ih less inside
    rw [show I ||| C ||| A = A ||| C by clear before step; itemwise] at step
    simp only [Nat.or_assoc] at step
    clear apart' inside'
    grind
  intro B hB
  have := grow (B ^^^ (A &&& B)) (Nat.xor_lt_two_pow hB (inter_lt hA)) (A &&& B) (inter_lt hA)
    (by clear grow less; itemwise) (by clear grow less; itemwise)
  rwa [show A ||| B ^^^ A &&& B = A ||| B by clear grow less this; itemwise,
    show A &&& B ||| B ^^^ A &&& B = B by clear grow less this; itemwise] at this

theorem submodular_of_local
    (square : ∀ S < 2 ^ n, ∀ i < n, ∀ j < i, S.testBit i = false → S.testBit j = false →
      f (S ||| 2 ^ i ||| 2 ^ j) + f S ≤ f (S ||| 2 ^ i) + f (S ||| 2 ^ j)) : Submodular n f := by
  refine Diminishing.submodular fun i hi A hA => ?_
  refine set_induction (by simp) fun B hB j hj _ ih outA out => ?_
  obtain ⟨outB, ne⟩ : B.testBit i = false ∧ j ≠ i := by simpa [Nat.testBit_two_pow] using out
  replace ih := ih outA outB
  cases old : (A ||| B).testBit j
  · have outAB : (A ||| B).testBit i = false := by simp [outA, outB]
    have hAB := Nat.or_lt_two_pow hA hB
    rw [← Nat.or_assoc]
    rcases Nat.lt_or_gt_of_ne ne with lt | lt
    · have := square _ hAB i hi j lt outAB old
      rw [show A ||| B ||| 2 ^ j ||| 2 ^ i = A ||| B ||| 2 ^ i ||| 2 ^ j by ac_rfl]
      clear square; grind
    · have := square _ hAB j hj i lt old outAB
      clear square; grind
  · rw [Nat.testBit_or] at old
    rwa [show A ||| (B ||| 2 ^ j) = A ||| B by clear square ih out; itemwise]

theorem supermodular_iff : Supermodular n f ↔ Submodular n fun S => -f S := by
  constructor <;> intro h A hA B hB <;> have := h A hA B hB <;> clear h <;> grind

theorem supermodular_of_local
    (square : ∀ S < 2 ^ n, ∀ i < n, ∀ j < i, S.testBit i = false → S.testBit j = false →
      f (S ||| 2 ^ i) + f (S ||| 2 ^ j) ≤ f (S ||| 2 ^ i ||| 2 ^ j) + f S) : Supermodular n f :=
  supermodular_iff.2 <| submodular_of_local fun S hS i hi j hj a b => by
    have := square S hS i hi j hj a b
    clear square; grind

/-- For a monotone function, disjoint pairs suffice. -/
theorem subadditive_of_disjoint (mono : Monotone n f)
    (pairs : ∀ A < 2 ^ n, ∀ B < 2 ^ n, B &&& A = 0 → f (A ||| B) ≤ f A + f B) : Subadditive n f := by
  intro A hA B hB
  have rest := Nat.xor_lt_two_pow hB (inter_lt (B := B) hA)
  have union : A ||| B ^^^ A &&& B = A ||| B := by clear pairs mono; itemwise
  have inside : B ^^^ A &&& B ||| B = B := by clear pairs mono union; itemwise
  have split := pairs A hA _ rest (by clear pairs mono union inside; itemwise)
  have smaller := mono _ rest B hB
  rw [union] at split
  rw [inside] at smaller
  exact Rat.le_trans split (Rat.add_le_add_left.2 smaller)

/-- Tests `u (A ||| B) ≤ a A + b B` in `3 ^ n` steps, by cases on who holds the top item. -/
def unionsBounded : Nat → (a b u : Nat → Rat) → Bool
  | 0, a, b, u => u 0 ≤ a 0 + b 0
  | n + 1, a, b, u =>
    let top (g : Nat → Rat) (S : Nat) := g (S ||| 2 ^ n)
    unionsBounded n a b u && unionsBounded n (top a) (fun S => min (b S) (top b S)) (top u)
      && unionsBounded n a (top b) (top u)

theorem unionsBounded_sound {a b u : Nat → Rat} (ok : unionsBounded n a b u = true) :
    ∀ A < 2 ^ n, ∀ B < 2 ^ n, u (A ||| B) ≤ a A + b B := by
  induction n generalizing a b u with
  | zero => simpa [unionsBounded] using ok
  | succ n ih =>
    intro A hA B hB
    simp only [unionsBounded, Bool.and_eq_true] at ok
    have low := fun S => Nat.mod_lt S (Nat.two_pow_pos n)
    have neither := ih ok.1.1 _ (low A) _ (low B)
    have first := ih ok.1.2 _ (low A) _ (low B)
    have second := ih ok.2 _ (low A) _ (low B)
    rw [← Nat.mod_eq_of_lt hA, ← Nat.mod_eq_of_lt hB, ← Nat.or_mod_two_pow]
    simp only [prefix_succ, Nat.testBit_or]
    rw [Nat.or_mod_two_pow]
    clear ih ok low hA hB
    generalize A % 2 ^ n = X, B % 2 ^ n = Y, 2 ^ n = t at *
    cases A.testBit n <;> cases B.testBit n <;> simp <;> grind

/-- This needs no monotonicity. -/
theorem subadditive_of_recursion (ok : unionsBounded n f f f = true) : Subadditive n f :=
  unionsBounded_sound ok

end Certify
