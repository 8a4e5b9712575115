import Certify.Closure
/-! # Additive, unit-demand and falling functions -/
namespace Certify
variable {n : Nat} {f g : Nat → Rat}

/-- Two functions agree if they do on the empty set, and wherever a last item is added. -/
theorem eq_of_last_item (zero : f 0 = g 0)
    (step : ∀ i < n, ∀ S < 2 ^ i, f S = g S → f (S ||| 2 ^ i) = g (S ||| 2 ^ i)) : ∀ S < 2 ^ n, f S = g S := by
  intro S hS
  have prefixes : ∀ k ≤ n, f (S % 2 ^ k) = g (S % 2 ^ k) := by
    intro k
    induction k with
    | zero => intro _; rwa [Nat.mod_one]
    | succ k ih =>
      intro hk
      rw [prefix_succ]
      split
      · exact step k hk _ (Nat.mod_lt _ (Nat.two_pow_pos k)) (ih (by omega))
      · exact ih (by omega)
  simpa only [Nat.mod_eq_of_lt hS] using prefixes n (Nat.le_refl n)

theorem additive_of_local (zero : f 0 = 0) (step : ∀ i < n, ∀ S < 2 ^ i, f (S ||| 2 ^ i) = f S + f (2 ^ i)) :
    ∀ S < 2 ^ n, f S = weight n (fun i => f (2 ^ i)) S :=
  eq_of_last_item (zero.trans weight_empty.symm) fun i hi S hS same => by
    rw [step i hi S hS, weight_insert hi (Nat.testBit_lt_two_pow hS), same]

theorem additive_of_modular (zero : f 0 = 0) (sub : Submodular n f) (super : Supermodular n f) :
    ∀ S < 2 ^ n, f S = weight n (fun i => f (2 ^ i)) S :=
  additive_of_local zero fun i hi S hS => by
    have inside := Nat.lt_trans hS (single_lt hi)
    have eq := Rat.le_antisymm (sub S inside _ (single_lt hi)) (super S inside _ (single_lt hi))
    have out := Nat.testBit_lt_two_pow hS
    rwa [show S &&& 2 ^ i = 0 by clear eq sub super hS inside; itemwise, zero, Rat.add_zero] at eq

theorem unitDemand_of_local (zero : f 0 = 0)
    (step : ∀ i < n, ∀ S < 2 ^ i, f (S ||| 2 ^ i) = max (f S) (f (2 ^ i))) :
    ∀ S < 2 ^ n, f S = unitDemand (fun i => f (2 ^ i)) n S := by
  refine eq_of_last_item (zero.trans (unitDemand_polymatroid (n := n) n).1.1.symm) fun i hi S hS same => ?_
  have insert : ∀ (w : Nat → Rat) k, unitDemand w k (S ||| 2 ^ i) =
      if i < k then max (unitDemand w k S) (w i) else unitDemand w k S := by
    clear step same hS hi zero
    intro w k
    induction k <;> simp only [unitDemand, Nat.testBit_or, Nat.testBit_two_pow] <;> grind
  rw [step i hi S hS, insert, if_pos hi, same]

/-- No item raises the value. -/
def Antitone (n : Nat) (f : Nat → Rat) : Prop := ∀ A < 2 ^ n, ∀ B < 2 ^ n, f (A ||| B) ≤ f A

theorem antitone_iff : Antitone n f ↔ Monotone n fun S => -f S := by
  simp only [Antitone, Monotone, Rat.neg_le_neg_iff]

theorem Antitone.closed (hf : Antitone n f) (hg : Antitone n g) : (Antitone n fun S => f S + g S) ∧
    (Antitone n fun S => min (f S) (g S)) ∧ Antitone n fun S => max (f S) (g S) := by
  refine ⟨?_, ?_, ?_⟩ <;> intro A hA B hB <;> have := hf A hA B hB <;> have := hg A hA B hB <;> clear hf hg <;> grind

theorem Antitone.comp {m : Nat} {φ : Nat → Nat} (h : Antitone n f) (k : Keeps m n φ) : Antitone m fun S => f (φ S) :=
  antitone_iff.2 ((antitone_iff.1 h).comp k)

end Certify
