import Certify.Sets
/-!
# A table as the digits of one number

The kernel has fast arithmetic on large numbers, so one addition here adds `2 ^ n` pairs of values.
-/
namespace Certify
variable {w n k S A B X c avoid : Nat}

theorem testBit_digit (b : Nat) : (digit w X S).testBit b = (decide (b < w) && X.testBit (w * S + b)) := by
  simp [digit]

theorem digit_and : digit w (A &&& B) S = digit w A S &&& digit w B S := by
  simp [digit, Nat.shiftRight_and_distrib, Nat.and_mod_two_pow]

theorem digit_or : digit w (A ||| B) S = digit w A S ||| digit w B S := by
  simp [digit, Nat.shiftRight_or_distrib, Nat.or_mod_two_pow]

theorem digit_xor : digit w (A ^^^ B) S = digit w A S ^^^ digit w B S := by
  simp [digit, Nat.shiftRight_xor_distrib, Nat.xor_mod_two_pow]

theorem digit_zero : digit w 0 S = 0 := by simp [digit]

theorem digit_shiftRight : digit w (X >>> (w * k)) S = digit w X (S + k) := by
  simp [digit, ← Nat.shiftRight_add, Nat.mul_add, Nat.add_comm]

theorem digit_shiftLeft : digit w (X <<< (w * k)) S = if k ≤ S then digit w X (S - k) else 0 := by
  split
  · obtain ⟨d, rfl⟩ := Nat.exists_eq_add_of_le' ‹k ≤ S›
    rw [← digit_shiftRight, Nat.shiftLeft_shiftRight, Nat.add_sub_cancel]
  · have : w * S + w ≤ w * k := Nat.mul_le_mul_left w (show S + 1 ≤ k by omega)
    apply Nat.eq_of_testBit_eq; intro b
    simp only [testBit_digit, Nat.testBit_shiftLeft, Nat.zero_testBit]
    simp; omega

theorem digit_add (fits : ∀ S, digit w A S + digit w B S < 2 ^ w) :
    digit w (A + B) S = digit w A S + digit w B S := by
  have next : ∀ X S, digit w X (S + 1) = digit w (X / 2 ^ w) S := fun X S => by
    rw [← digit_shiftRight, Nat.mul_one, Nat.shiftRight_eq_div_pow]
  induction S generalizing A B with
  | zero =>
    have := fits 0
    simp only [digit, Nat.mul_zero, Nat.shiftRight_zero] at this ⊢
    rw [Nat.add_mod, Nat.mod_eq_of_lt this]
  | succ S ih =>
    have := fits 0
    simp only [digit, Nat.mul_zero, Nat.shiftRight_zero] at this
    rw [next, next, next, Nat.add_div (Nat.two_pow_pos w), if_neg (by omega), Nat.add_zero]
    exact ih fun S => by simpa only [next] using fits (S + 1)

theorem digit_mul (fits : ∀ S, c * digit w X S < 2 ^ w) : digit w (c * X) S = c * digit w X S := by
  induction c generalizing S with
  | zero => simp [digit_zero]
  | succ c ih =>
    simp only [Nat.succ_mul] at fits ⊢
    replace ih := fun S => ih (S := S) fun S => by have := fits S; omega
    rw [digit_add (by simpa only [ih] using fits), ih]

/-- The digit `c` at each subset of the first `n` items that misses `avoid`, and 0 elsewhere. -/
def fill (w avoid c : Nat) : Nat → Nat
  | 0 => c
  | n + 1 =>
    let half := fill w avoid c n
    bif avoid.testBit n then half else half ||| half <<< (w * 2 ^ n)

theorem digit_fill (fits : c < 2 ^ w) :
    digit w (fill w avoid c n) S = if S < 2 ^ n ∧ S &&& avoid = 0 then c else 0 := by
  induction n generalizing S with
  | zero =>
    cases S with
    | zero => simp [fill, digit, Nat.mod_eq_of_lt fits]
    | succ S =>
      rw [← digit_shiftRight, Nat.mul_one, Nat.shiftRight_eq_div_pow]
      simp [fill, Nat.div_eq_of_lt fits, digit_zero]
  | succ n ih =>
    by_cases low : S < 2 ^ n
    · have : S < 2 ^ (n + 1) := by omega
      cases h : avoid.testBit n <;>
        simp [fill, h, digit_or, digit_shiftLeft, ih, low, this, Nat.not_le_of_lt low]
    · obtain ⟨R, rfl⟩ := Nat.exists_eq_add_of_le' (Nat.le_of_not_lt low)
      have range : R + 2 ^ n < 2 ^ (n + 1) ↔ R < 2 ^ n := by omega
      have top : 2 ^ n &&& avoid = if avoid.testBit n then 2 ^ n else 0 := by
        clear ih range low fits; split <;> itemwise
      by_cases inner : R < 2 ^ n
      · have meet : R + 2 ^ n &&& avoid = R &&& avoid ||| 2 ^ n &&& avoid := by
          rw [← insert_eq_add (Nat.testBit_lt_two_pow inner), Nat.and_or_distrib_right]
        cases h : avoid.testBit n <;>
          simp [fill, h, digit_or, digit_shiftLeft, ih, low, range, inner, meet, top]
      · cases h : avoid.testBit n <;> simp [fill, h, digit_or, digit_shiftLeft, ih, low, range, inner]

/-- `X` has the digit `g S` at each set `S`, and no digit above `bound`. -/
structure Shows (n w X bound : Nat) (g : Nat → Nat) : Prop where
  eq : ∀ S < 2 ^ n, digit w X S = g S
  le : ∀ S, digit w X S ≤ bound

variable {a b : Nat} {g h : Nat → Nat}

theorem Shows.add (x : Shows n w A a g) (y : Shows n w B b h) (fits : a + b < 2 ^ w) :
    Shows n w (A + B) (a + b) fun S => g S + h S := by
  have le := fun S => Nat.add_le_add (x.le S) (y.le S)
  have sum := fun S => digit_add (S := S) fun S => Nat.lt_of_le_of_lt (le S) fits
  exact ⟨fun S hS => by rw [sum, x.eq S hS, y.eq S hS], fun S => sum S ▸ le S⟩

theorem Shows.mul (x : Shows n w A a g) (c : Nat) (fits : c * a < 2 ^ w) :
    Shows n w (c * A) (c * a) fun S => c * g S := by
  have le := fun S => Nat.mul_le_mul_left c (x.le S)
  have product := fun S => digit_mul (S := S) fun S => Nat.lt_of_le_of_lt (le S) fits
  exact ⟨fun S hS => by rw [product, x.eq S hS], fun S => product S ▸ le S⟩

theorem shows_fill (fits : c < 2 ^ w) :
    Shows n w (fill w avoid c n) c fun S => if S &&& avoid = 0 then c else 0 :=
  ⟨fun S hS => by simp [digit_fill fits, hS], fun S => by rw [digit_fill fits]; split <;> omega⟩

/-- Sets the top bit of a digit where that of `A` is above that of `B`. Digits have `k + 1` bits. -/
def above (n k avoid A B : Nat) : Nat :=
  (A + (fill (k + 1) 0 (2 ^ k - 1) n ^^^ B)) &&& fill (k + 1) avoid (2 ^ k) n

theorem testBit_above (x : Shows n (k + 1) A a g) (y : Shows n (k + 1) B b h) (ha : a < 2 ^ k)
    (hb : b < 2 ^ k) (hS : S < 2 ^ n) (misses : S &&& avoid = 0) :
    (above n k avoid A B).testBit ((k + 1) * S + k) = decide (h S < g S) := by
  have ones := @shows_fill (k + 1) n (2 ^ k - 1) 0 (by omega)
  have small := fun S => Nat.lt_of_le_of_lt (y.le S) hb
  have carry : ∀ S, digit (k + 1) A S + digit (k + 1) (fill (k + 1) 0 (2 ^ k - 1) n ^^^ B) S < 2 ^ (k + 1) := by
    intro S
    have := x.le S
    have := Nat.xor_lt_two_pow (Nat.lt_of_le_of_lt (ones.le S) (by omega)) (small S)
    rw [digit_xor]; omega
  have hg := x.eq S hS ▸ x.le S
  have hh := y.eq S hS ▸ small S
  have flip : 2 ^ k - 1 ^^^ h S = 2 ^ k - (h S + 1) := by
    apply Nat.eq_of_testBit_eq; intro i
    rw [Nat.testBit_two_pow_sub_succ hh, Nat.testBit_xor, Nat.testBit_two_pow_sub_one]
    by_cases lt : i < k
    · simp [lt]
    · simp [lt, Nat.testBit_lt_two_pow (Nat.lt_of_lt_of_le hh (Nat.pow_le_pow_right (by decide) (Nat.le_of_not_lt lt)))]
  have top := testBit_digit (w := k + 1) (X := above n k avoid A B) (S := S) k
  rw [decide_eq_true (Nat.lt_succ_self k), Bool.true_and] at top
  rw [← top, above, digit_and, digit_add carry, digit_xor, ones.eq S hS, x.eq S hS, y.eq S hS,
    digit_fill (by omega)]
  simp only [Nat.and_zero, if_true, hS, misses, and_self, flip, Nat.testBit_and, Nat.testBit_two_pow_self,
    Bool.and_true]
  by_cases lt : h S < g S
  · rw [decide_eq_true lt]; exact Nat.testBit_of_two_pow_le_and_two_pow_add_one_gt (by omega) (by omega)
  · rw [decide_eq_false lt]; exact Nat.testBit_lt_two_pow (by omega)

theorem le_of_above (x : Shows n (k + 1) A a g) (y : Shows n (k + 1) B b h) (ha : a < 2 ^ k)
    (hb : b < 2 ^ k) (none : above n k avoid A B = 0) (hS : S < 2 ^ n) (misses : S &&& avoid = 0) :
    g S ≤ h S := by
  simpa [none] using testBit_above x y ha hb hS misses

/-- Tests each subset of the first `n` items, at depth `n`. -/
def allSets : Nat → (Nat → Bool) → Bool
  | 0, test => test 0
  | n + 1, test => allSets n test && allSets n fun S => test (S + 2 ^ n)

theorem allSets_sound {test : Nat → Bool} (ok : allSets n test = true) : ∀ S < 2 ^ n, test S = true := by
  induction n generalizing test with
  | zero => simpa [allSets] using ok
  | succ n ih =>
    intro S hS
    simp only [allSets, Bool.and_eq_true] at ok
    by_cases low : S < 2 ^ n
    · exact ih ok.1 S low
    · simpa [Nat.sub_add_cancel (Nat.le_of_not_lt low)] using ih ok.2 (S - 2 ^ n) (by omega)

end Certify
