import Certify.Tables
/-! # The checker of XOS clauses -/
namespace Certify

/-- An additive function: item `i` weighs `weights[i] / divisor`, in units of `1 / scale` of the table. -/
structure Clause where
  divisor : Nat
  weights : List Nat

namespace Clause
variable (c : Clause)

def total (S : Nat) : Nat → Nat
  | 0 => 0
  | i + 1 => total S i + c.weights.getD i 0 * (S.testBit i).toNat

def largest : Nat → Nat
  | 0 => 0
  | i + 1 => largest i + c.weights.getD i 0

/-- The table of `total`. -/
def digits (n w : Nat) : Nat → Nat
  | 0 => 0
  | i + 1 => digits n w i + c.weights.getD i 0 * (fill w 0 1 n ^^^ fill w (2 ^ i) 1 n)

theorem shows {n w : Nat} (wide : 1 < 2 ^ w) (k : Nat) (fits : c.largest k < 2 ^ w) :
    Shows n w (c.digits n w k) (c.largest k) (c.total · k) := by
  induction k with
  | zero => exact ⟨fun _ _ => digit_zero, fun _ => Nat.le_of_eq digit_zero⟩
  | succ k ih =>
    have member : Shows n w (fill w 0 1 n ^^^ fill w (2 ^ k) 1 n) 1 fun S => (S.testBit k).toNat := by
      clear ih fits
      constructor <;> intro S <;> simp only [digit_xor, digit_fill wide]
      · have : S &&& 2 ^ k = if S.testBit k then 2 ^ k else 0 := by split <;> itemwise
        cases h : S.testBit k <;> simp +contextual [this, h]
      · split <;> split <;> decide
    simp only [largest] at fits
    have := (ih (by omega)).add (member.mul (c.weights.getD k 0) (by omega)) (by omega)
    rwa [Nat.mul_one] at this

def toWeights (t : Table) (i : Nat) : Rat := c.weights.getD i 0 * ((c.divisor : Rat)⁻¹ * (t.scale : Rat)⁻¹)

theorem weight_eq (t : Table) (S k : Nat) :
    weight k (c.toWeights t) S = c.total S k * ((c.divisor : Rat)⁻¹ * (t.scale : Rat)⁻¹) := by
  induction k with
  | zero => simp [weight, sum, total]
  | succ k ih =>
    show weight k _ _ + _ = _
    cases h : S.testBit k <;> simp [ih, total, toWeights, h, Rat.add_mul, Rat.add_zero]

/-- The clause fits the digits, and is nowhere above the table. -/
def Below (t : Table) (n : Nat) : Prop :=
  0 < c.divisor ∧ c.largest n < 2 ^ t.guard ∧ c.divisor * (2 ^ t.bits - 1) < 2 ^ t.guard ∧
    above n t.guard 0 (c.digits n (t.guard + 1) n) (c.divisor * t.plus 0) = 0

instance (t n) : Decidable (c.Below t n) := by unfold Below; infer_instance

/-- Flags the sets on which the clause falls short of the table. -/
def short (t : Table) (n : Nat) : Nat :=
  above n t.guard 0 (c.divisor * t.plus 0) (c.digits n (t.guard + 1) n)

end Clause

/-- Tests the clauses in turn. `pending` flags the sets that no earlier clause has reached. -/
def reaches (t : Table) (n : Nat) : List Clause → Nat → Bool
  | [], pending => pending == 0
  | c :: rest, pending =>
    -- The comparison makes the kernel compute `pending` now, and not at the end of a long list.
    decide (c.Below t n) && (pending == 0 && rest.isEmpty || reaches t n rest (pending &&& c.short t n))

theorem Table.Of.xos {t : Table} {n : Nat} {f : Nat → Rat} (h : t.Of n f) (clauses : List Clause)
    (ok : t.offset = 0 ∧ reaches t n clauses (fill (t.guard + 1) 0 (2 ^ t.guard) n) = true) : XOS n f := by
  have each : ∀ (clauses : List Clause) pending, reaches t n clauses pending = true →
      (∀ c ∈ clauses, c.Below t n) ∧
        ∀ bit, pending.testBit bit = true → ∃ c ∈ clauses, (c.short t n).testBit bit = false := by
    clear ok
    intro clauses
    induction clauses with
    | nil => simp +contextual [reaches]
    | cons c rest ih =>
      intro pending ok
      simp only [reaches, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq, beq_iff_eq,
        List.isEmpty_iff] at ok
      obtain ⟨below, ⟨rfl, rfl⟩ | more⟩ := ok
      · simpa using below
      · refine ⟨List.forall_mem_cons.2 ⟨below, (ih _ more).1⟩, fun bit set => ?_⟩
        cases short : (c.short t n).testBit bit
        · exact ⟨c, List.mem_cons_self, short⟩
        · exact ((ih _ more).2 bit (by simp [set, short])).imp fun _ => And.imp_left (List.mem_cons_of_mem _)
  obtain ⟨below, reached⟩ := each _ _ ok.2
  have wide : 1 < 2 ^ (t.guard + 1) := by have := Nat.two_pow_pos t.guard; omega
  have unit := fun c mem => Rat.le_of_lt
    (Rat.mul_pos (Rat.inv_pos.2 (Rat.natCast_pos.2 (below c mem).1)) h.unit_pos)
  have value : ∀ c ∈ clauses, ∀ S < 2 ^ n,
      f S = (c.divisor * t.get S : Nat) * ((c.divisor : Rat)⁻¹ * (t.scale : Rat)⁻¹) := by
    intro c mem S hS
    have := Rat.mul_inv_cancel _ (Rat.ne_of_gt (Rat.natCast_pos.2 (below c mem).1))
    rw [h.value hS, ok.1, Rat.natCast_mul]
    clear each below reached unit ok; grind
  have clause := fun c (mem : c ∈ clauses) => c.shows (n := n) wide n
    (by have := (below c mem).2.1; omega)
  have table := fun c (mem : c ∈ clauses) => (h.shows 0).mul c.divisor
    (by have := (below c mem).2.2.1; omega)
  have le : ∀ c ∈ clauses, ∀ S < 2 ^ n, weight n (c.toWeights t) S ≤ f S := by
    intro c mem S hS
    obtain ⟨_, a, b, none⟩ := below c mem
    rw [c.weight_eq, value c mem S hS]
    exact Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.2
      (le_of_above (clause c mem) (table c mem) a b none hS (Nat.and_zero S))) (unit c mem)
  refine ⟨clauses.map (·.toWeights t), ?_, fun S hS => ⟨?_, ?_⟩⟩
  · exact List.forall_mem_map.2 fun c mem i _ => Rat.mul_nonneg Rat.natCast_nonneg (unit c mem)
  · exact List.forall_mem_map.2 fun c mem => le c mem S hS
  · have set := testBit_digit (w := t.guard + 1) (X := fill (t.guard + 1) 0 (2 ^ t.guard) n) (S := S) t.guard
    rw [digit_fill (by omega)] at set
    obtain ⟨c, mem, tight⟩ := reached ((t.guard + 1) * S + t.guard) (by simpa [hS] using set.symm)
    obtain ⟨_, a, b, _⟩ := below c mem
    rw [Clause.short, testBit_above (table c mem) (clause c mem) b a hS (Nat.and_zero S)] at tight
    refine ⟨_, List.mem_map_of_mem mem, Rat.le_antisymm (le c mem S hS) ?_⟩
    rw [c.weight_eq, value c mem S hS]
    exact Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.2 (by simpa using tight)) (unit c mem)

end Certify
