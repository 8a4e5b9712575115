import Certify.Digits
import Certify.Inclusions
import Certify.Local
/-!
# The checkers for "yes"

Each theorem turns a decidable test on a packed table into membership of a class.
-/
namespace Certify

/-- Values as digits of `guard + 1` bits, each below `2 ^ bits`. The spare bits catch sums. -/
structure Table where
  (bits guard digits offset scale : Nat)

namespace Table
variable (t : Table)

def get (S : Nat) : Nat := digit (t.guard + 1) t.digits S

/-- The table of `S ↦ f (S ||| X)`, right where `S` misses `X`. -/
def plus (X : Nat) : Nat := t.digits >>> ((t.guard + 1) * X)

def Wellformed (n : Nat) : Prop :=
  0 < t.scale ∧ t.bits < t.guard ∧ t.digits &&& fill (t.guard + 1) 0 (2 ^ t.bits - 1) n = t.digits

instance (n) : Decidable (t.Wellformed n) := by unfold Wellformed; infer_instance

/-- `t` is the table of `f`. -/
structure Of (n : Nat) (f : Nat → Rat) : Prop where
  wellformed : t.Wellformed n
  eq : ∀ S < 2 ^ n, f S = ofDigits (t.guard + 1) t.digits t.offset t.scale S

theorem of_values (n : Nat) (f : Nat → Rat) (wellformed : t.Wellformed n)
    (same : allSets n (fun S => f S = ofDigits (t.guard + 1) t.digits t.offset t.scale S) = true) :
    t.Of n f :=
  ⟨wellformed, fun S hS => of_decide_eq_true (allSets_sound same S hS)⟩

/-- Flags the sets `S` that miss `avoid` and have `f(S+A) + f(S+B) > f(S+C) + f(S+D)`. -/
def pairAbove (n avoid A B C D : Nat) : Nat :=
  above n t.guard avoid (t.plus A + t.plus B) (t.plus C + t.plus D)

abbrev SubmodularAt (n i : Nat) : Prop :=
  ∀ j < i, t.pairAbove n (2 ^ i ||| 2 ^ j) (2 ^ i + 2 ^ j) 0 (2 ^ i) (2 ^ j) = 0

abbrev SupermodularAt (n i : Nat) : Prop :=
  ∀ j < i, t.pairAbove n (2 ^ i ||| 2 ^ j) (2 ^ i) (2 ^ j) (2 ^ i + 2 ^ j) 0 = 0

/-- The triple condition, for the item `c` set apart. -/
def TriplesAt (n c : Nat) : Prop :=
  ∀ a < n, ∀ b < a, a ≠ c → b ≠ c →
    t.pairAbove n (2 ^ a ||| 2 ^ b ||| 2 ^ c) (2 ^ a + 2 ^ b) (2 ^ c) (2 ^ a + 2 ^ c) (2 ^ b) &&&
      t.pairAbove n (2 ^ a ||| 2 ^ b ||| 2 ^ c) (2 ^ a + 2 ^ b) (2 ^ c) (2 ^ b + 2 ^ c) (2 ^ a) = 0

instance (n c) : Decidable (t.TriplesAt n c) := by unfold TriplesAt; infer_instance

/-- `Σ max 0 (get x - get (x ⊕ i))`: subtraction of natural numbers stops at 0. -/
def drops (x : Nat) : Nat → Nat
  | 0 => 0
  | i + 1 => drops x i + (t.get x - t.get (x ^^^ 2 ^ i))

end Table

/-- Joins theorems about one item each. The kernel then forgets each computation before the next. -/
theorem below_succ {P : Nat → Prop} {n : Nat} (rest : ∀ i < n, P i) (last : P n) : ∀ i < n + 1, P i :=
  fun i hi => (Nat.lt_succ_iff_lt_or_eq.1 hi).elim (rest i) (· ▸ last)

theorem below_zero {P : Nat → Prop} : ∀ i < 0, P i := nofun

namespace Table.Of
variable {t : Table} {n : Nat} {f : Nat → Rat} (h : t.Of n f)
include h

theorem room : 2 * 2 ^ t.bits ≤ 2 ^ t.guard :=
  Nat.mul_comm .. ▸ Nat.pow_le_pow_right (n := 2) (by decide) h.wellformed.2.1

theorem shows (X : Nat) : Shows n (t.guard + 1) (t.plus X) (2 ^ t.bits - 1) fun S => t.get (S + X) := by
  refine ⟨fun S _ => digit_shiftRight, fun S => ?_⟩
  rw [plus, digit_shiftRight, ← h.wellformed.2.2, digit_and]
  exact Nat.le_trans Nat.and_le_right ((shows_fill (by have := h.room; have := Nat.two_pow_pos t.bits; omega)).le _)

theorem unit_pos : 0 < (t.scale : Rat)⁻¹ := Rat.inv_pos.2 (Rat.natCast_pos.2 h.wellformed.1)

theorem value {S : Nat} (hS : S < 2 ^ n) : f S = ((t.get S : Rat) - t.offset) * (t.scale : Rat)⁻¹ :=
  h.eq S hS

theorem pair_le {A B C D : Nat} (hA : A < 2 ^ n) (hB : B < 2 ^ n) (hC : C < 2 ^ n) (hD : D < 2 ^ n)
    (le : t.get A + t.get B ≤ t.get C + t.get D) : f A + f B ≤ f C + f D := by
  have := Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.2 le) (Rat.le_of_lt h.unit_pos)
  simp only [Rat.natCast_add] at this
  rw [h.value hA, h.value hB, h.value hC, h.value hD]
  grind

theorem testBit_pairAbove {S avoid : Nat} (A B C D : Nat) (hS : S < 2 ^ n) (misses : S &&& avoid = 0) :
    (t.pairAbove n avoid A B C D).testBit ((t.guard + 1) * S + t.guard) =
      decide (t.get (S + C) + t.get (S + D) < t.get (S + A) + t.get (S + B)) := by
  have := h.room
  have := Nat.two_pow_pos t.bits
  exact testBit_above ((h.shows A).add (h.shows B) (by omega)) ((h.shows C).add (h.shows D) (by omega))
    (by omega) (by omega) hS misses

theorem monotone (ok : ∀ i < n, t.pairAbove n (2 ^ i) 0 0 (2 ^ i) 0 = 0) : Monotone n f :=
  monotone_of_local fun S hS i hi new => by
    have bit := h.testBit_pairAbove (avoid := 2 ^ i) 0 0 (2 ^ i) 0 hS (by clear ok; itemwise)
    rw [ok i hi, ← insert_eq_add new] at bit
    exact Rat.add_le_add_right.1 (h.pair_le hS hS (insert_lt hS hi) hS (by simpa using bit))

omit h in
theorem insert_two {S i j : Nat} (ne : i ≠ j) (oi : S.testBit i = false) (oj : S.testBit j = false) :
    S + (2 ^ i + 2 ^ j) = S ||| 2 ^ i ||| 2 ^ j := by
  rw [insert_eq_add (S := S ||| 2 ^ i) (by simp [oj, ne]), insert_eq_add oi, Nat.add_assoc]

theorem submodular (ok : ∀ i < n, t.SubmodularAt n i) : Submodular n f :=
  submodular_of_local fun S hS i hi j lt oi oj => by
    have hj := Nat.lt_trans lt hi
    have bit := h.testBit_pairAbove (avoid := 2 ^ i ||| 2 ^ j) (2 ^ i + 2 ^ j) 0 (2 ^ i) (2 ^ j) hS
      (by clear ok; itemwise)
    rw [ok i hi j lt, insert_two (by omega) oi oj, ← insert_eq_add oi, ← insert_eq_add oj] at bit
    exact h.pair_le (insert_lt (insert_lt hS hi) hj) hS (insert_lt hS hi) (insert_lt hS hj)
      (by simpa using bit)

theorem supermodular (ok : ∀ i < n, t.SupermodularAt n i) : Supermodular n f :=
  supermodular_of_local fun S hS i hi j lt oi oj => by
    have hj := Nat.lt_trans lt hi
    have bit := h.testBit_pairAbove (avoid := 2 ^ i ||| 2 ^ j) (2 ^ i) (2 ^ j) (2 ^ i + 2 ^ j) 0 hS
      (by clear ok; itemwise)
    rw [ok i hi j lt, insert_two (by omega) oi oj, ← insert_eq_add oi, ← insert_eq_add oj] at bit
    exact h.pair_le (insert_lt hS hi) (insert_lt hS hj) (insert_lt (insert_lt hS hi) hj) hS
      (by simpa using bit)

theorem lienYan (ok : ∀ c < n, t.TriplesAt n c) : LienYan n f := by
  have half : ∀ S < 2 ^ n, ∀ a < n, ∀ b < a, ∀ c < n, a ≠ c → b ≠ c →
      S.testBit a = false → S.testBit b = false → S.testBit c = false →
      f (S ||| 2 ^ a ||| 2 ^ b) + f (S ||| 2 ^ c) ≤ f (S ||| 2 ^ a ||| 2 ^ c) + f (S ||| 2 ^ b) ∨
      f (S ||| 2 ^ a ||| 2 ^ b) + f (S ||| 2 ^ c) ≤ f (S ||| 2 ^ b ||| 2 ^ c) + f (S ||| 2 ^ a) := by
    intro S hS a ha b lt c hc ac bc oa ob oc
    have misses : S &&& (2 ^ a ||| 2 ^ b ||| 2 ^ c) = 0 := by clear ok; itemwise
    have bit := congrArg (·.testBit ((t.guard + 1) * S + t.guard)) (ok c hc a ha b lt ac bc)
    simp only [Nat.testBit_and, h.testBit_pairAbove _ _ _ _ hS misses, Nat.zero_testBit,
      insert_two (Nat.ne_of_gt lt) oa ob, insert_two ac oa oc, insert_two bc ob oc, ← insert_eq_add oa,
      ← insert_eq_add ob, ← insert_eq_add oc, Bool.and_eq_false_iff, decide_eq_false_iff_not,
      Nat.not_lt] at bit
    have hb := Nat.lt_trans lt ha
    have left := fun C D => @pair_le _ _ _ h _ _ C D (insert_lt (insert_lt hS ha) hb) (insert_lt hS hc)
    exact bit.imp (left _ _ (insert_lt (insert_lt hS ha) hc) (insert_lt hS hb))
      (left _ _ (insert_lt (insert_lt hS hb) hc) (insert_lt hS ha))
  have le_max : ∀ {x y z : Rat}, x ≤ y ∨ x ≤ z → x ≤ max y z := by clear half ok; grind
  intro S hS a ha b hb c hc ab ac bc oa ob oc
  rcases Nat.lt_or_gt_of_ne ab with lt | lt
  · rw [show S ||| 2 ^ a ||| 2 ^ b = S ||| 2 ^ b ||| 2 ^ a by ac_rfl]
    exact le_max (half S hS b hb a lt c hc bc ac ob oa oc).symm
  · exact le_max (half S hS a ha b lt c hc ac bc oa ob oc)

theorem matroidRank (poly : Polymatroid n f) (ok : t.scale = 1 ∧ ∀ i < n, f (2 ^ i) ≤ 1) : MatroidRank n f :=
  matroidRank_of_singles poly (fun S hS => ⟨t.get S - t.offset, by
    rw [h.value hS, ok.1, Rat.intCast_sub, Rat.intCast_natCast, Rat.intCast_natCast]
    clear ok; grind⟩) ok.2

omit h in
theorem add_eq_union (B : Nat) : ∀ A < 2 ^ n, B &&& A = 0 → B + A = A ||| B := by
  refine set_induction (by simp) fun A _ i _ new ih apart => ?_
  rw [Nat.and_or_distrib_left, Nat.or_eq_zero_iff] at apart
  have out : B.testBit i = false := by simpa using congrArg (·.testBit i) apart.2
  rw [show A ||| 2 ^ i ||| B = A ||| B ||| 2 ^ i by ac_rfl, insert_eq_add new,
    insert_eq_add (by simp [new, out]), ← ih apart.1, Nat.add_assoc]

/-- For a monotone function: one comparison of whole tables for each set `A`. -/
theorem subadditive (mono : Monotone n f) (ok : t.offset = 0 ∧ allSets n (fun A =>
    above n t.guard A (t.plus A) (t.plus 0 + t.get A * fill (t.guard + 1) 0 1 n) == 0) = true) :
    Subadditive n f :=
  subadditive_of_disjoint mono fun A hA B hB apart => by
    have := h.room
    have := Nat.two_pow_pos t.bits
    have small := (h.shows A).le 0
    rw [(h.shows A).eq 0 (Nat.two_pow_pos n), Nat.zero_add] at small
    have constant := (@shows_fill (t.guard + 1) n 1 0 (by omega)).mul (t.get A) (by omega)
    have le := le_of_above (h.shows A) ((h.shows 0).add constant (by omega)) (by omega) (by omega)
      (eq_of_beq (allSets_sound ok.2 A hA)) hB apart
    simp only [add_eq_union B A hA apart, Nat.and_zero, if_true, Nat.mul_one, Nat.add_zero] at le
    have := Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.2 le) (Rat.le_of_lt h.unit_pos)
    rw [Rat.natCast_add] at this
    rw [h.value hA, h.value hB, h.value (Nat.or_lt_two_pow hA hB), ok.1]
    clear ok constant le small; grind

theorem selfBounding (a : Rat) (p q : Nat) (ok : 0 < q ∧ a * q = p ∧
    allSets n (fun x => Nat.ble (q * t.drops x n + p * t.offset) (p * t.get x)) = true) :
    SelfBounding n f a := by
  intro x hx
  obtain ⟨pos, ratio, ok⟩ := ok
  have unit := Rat.le_of_lt h.unit_pos
  have total : ∀ k ≤ n, sum k (fun i => max 0 (f x - f (x ^^^ 2 ^ i))) ≤ t.drops x k * (t.scale : Rat)⁻¹ := by
    intro k
    induction k with
    | zero => simp [sum, drops]
    | succ k ih =>
      intro hk
      replace ih := ih (by omega)
      have le : t.get x ≤ t.get x - t.get (x ^^^ 2 ^ k) + t.get (x ^^^ 2 ^ k) := by omega
      have step := Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.2 le) unit
      have := Rat.mul_nonneg (Rat.natCast_nonneg (a := t.get x - t.get (x ^^^ 2 ^ k))) unit
      simp only [sum, drops, Rat.natCast_add] at step ⊢
      generalize sum k _ = s at *
      rw [h.value hx, h.value (Nat.xor_lt_two_pow hx (single_lt hk))]
      clear ok le ratio
      generalize ((t.get x - t.get (x ^^^ 2 ^ k) : Nat) : Rat) = d at *
      grind
  have le := Rat.natCast_le_natCast.2 (Nat.le_of_ble_eq_true (allSets_sound ok x hx))
  simp only [Rat.natCast_add, Rat.natCast_mul, ← ratio] at le
  refine Rat.le_trans (total n (Nat.le_refl n)) ?_
  rw [h.value hx, ← Rat.mul_assoc]
  refine Rat.mul_le_mul_of_nonneg_right (Rat.le_of_mul_le_mul_left ?_ (Rat.natCast_pos.2 pos)) unit
  clear total ok ratio; grind

end Table.Of
end Certify
