import Certify.Definitions
/-! # Bitmask sets and finite sums -/
namespace Certify

/-- Proves an identity of sets, item by item. -/
macro "itemwise" : tactic => `(tactic| (
  apply Nat.eq_of_testBit_eq; intro item
  simp only [Nat.testBit_or, Nat.testBit_and, Nat.testBit_xor, Nat.testBit_two_pow,
    Nat.testBit_mod_two_pow, Nat.zero_testBit, Nat.testBit_two_pow_sub_one]
  grind))

variable {n i S A B : Nat} {f g h w : Nat → Rat}

theorem single_lt (h : i < n) : 2 ^ i < 2 ^ n := Nat.pow_lt_pow_right (by decide) h

theorem insert_lt (hS : S < 2 ^ n) (h : i < n) : S ||| 2 ^ i < 2 ^ n :=
  Nat.or_lt_two_pow hS (single_lt h)

theorem inter_lt (hA : A < 2 ^ n) : A &&& B < 2 ^ n := Nat.lt_of_le_of_lt Nat.and_le_left hA

theorem prefix_lt (hS : S < 2 ^ n) (k : Nat) : S % k < 2 ^ n := Nat.lt_of_le_of_lt (Nat.mod_le _ _) hS

theorem prefix_succ (S i : Nat) :
    S % 2 ^ (i + 1) = if S.testBit i then S % 2 ^ i ||| 2 ^ i else S % 2 ^ i := by
  split <;> itemwise

theorem insert_eq_add (h : S.testBit i = false) : S ||| 2 ^ i = S + 2 ^ i := by
  induction i generalizing S with
  | zero =>
    have high : (S ||| 1) / 2 = S / 2 := by simp [Nat.or_div_two]
    have low := @Nat.or_mod_two_eq_one S 1
    rw [Nat.testBit_zero, decide_eq_false_iff_not] at h
    show S ||| 1 = S + 1
    omega
  | succ i ih =>
    have half := ih (S := S / 2) (by rw [Nat.testBit_div_two]; exact h)
    have high := @Nat.or_div_two S (2 ^ (i + 1))
    have low := @Nat.or_mod_two_eq_one S (2 ^ (i + 1))
    rw [show 2 ^ (i + 1) / 2 = 2 ^ i by omega] at high
    omega

/-- Every subset of the first `n` items is built from the empty set, one new item at a time. -/
theorem set_induction {P : Nat → Prop} (empty : P 0)
    (insert : ∀ S < 2 ^ n, ∀ i < n, S.testBit i = false → P S → P (S ||| 2 ^ i)) :
    ∀ S < 2 ^ n, P S := by
  intro S hS
  have prefixes : ∀ k ≤ n, P (S % 2 ^ k) := by
    intro k
    induction k with
    | zero => intro _; simpa [Nat.mod_one] using empty
    | succ k ih =>
      intro hk
      rw [prefix_succ]
      split
      · exact insert _ (prefix_lt hS _) k hk (by simp) (ih (by omega))
      · exact ih (by omega)
  simpa [Nat.mod_eq_of_lt hS] using prefixes n (Nat.le_refl n)

theorem sum_le (le : ∀ i < n, g i ≤ h i) : sum n g ≤ sum n h := by
  induction n with
  | zero => exact Rat.le_refl
  | succ n ih =>
    have := ih fun i hi => le i (by omega)
    have := le n (by omega)
    simp only [sum]; grind

theorem sum_congr (eq : ∀ i < n, g i = h i) : sum n g = sum n h :=
  Rat.le_antisymm (sum_le fun i hi => eq i hi ▸ Rat.le_refl) (sum_le fun i hi => eq i hi ▸ Rat.le_refl)

theorem sum_zero : sum n (fun _ => 0) = 0 := by
  induction n <;> simp [sum, Rat.add_zero, *]

theorem sum_add : sum n (fun i => g i + h i) = sum n g + sum n h := by
  induction n <;> simp only [sum] <;> grind

theorem sum_mul (c : Rat) : sum n (fun i => c * g i) = c * sum n g := by
  induction n <;> simp only [sum] <;> grind

theorem weight_empty : weight n w 0 = 0 := by simp [weight, sum_zero]

theorem weight_single (hi : i < n) : weight n w (2 ^ i) = w i := by
  have : ∀ n, weight n w (2 ^ i) = if i < n then w i else 0 := by
    intro n
    induction n with
    | zero => rfl
    | succ n ih => simp only [weight, sum, Nat.testBit_two_pow] at *; grind
  simp [this, hi]

theorem weight_modular : weight n w (A ||| B) + weight n w (A &&& B) = weight n w A + weight n w B := by
  simp only [weight, ← sum_add]
  exact sum_congr fun i _ => by simp only [Nat.testBit_or, Nat.testBit_and]; grind

theorem weight_insert (hi : i < n) (new : S.testBit i = false) :
    weight n w (S ||| 2 ^ i) = weight n w S + w i := by
  have := @weight_modular n S (2 ^ i) w
  rw [show S &&& 2 ^ i = 0 by itemwise, weight_empty, weight_single hi] at this
  grind

theorem weight_mono (pos : ∀ i < n, 0 ≤ w i) : weight n w A ≤ weight n w (A ||| B) :=
  sum_le fun i hi => by have := pos i hi; simp only [Nat.testBit_or]; grind

theorem weight_nonneg (pos : ∀ i < n, 0 ≤ w i) : 0 ≤ weight n w A := by
  simpa [weight_empty] using weight_mono (A := 0) (B := A) pos

end Certify
